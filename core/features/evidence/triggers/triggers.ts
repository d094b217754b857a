// Says for which requests a skill's description would be put before the model. It goes by the skills' own words, and calls no model.
import { t } from '../../../base/messages.ts'
import type { Options } from '../../../library/options/options.ts'
import { readOptions } from '../../../library/options/saved-options.ts'
import { indexLibrary } from '../../../library/search/library-index.ts'
import { searchedRoots } from '../../../library/search/searched-roots.ts'
import { loadedSkills, scanLibrary } from '../../../library/skills/scan.ts'
import type { Desk } from '../../../store/desk.ts'
import { Engine } from '../../../text/ranking/engine.ts'
import { type SkillIndex, slotsOf } from '../../../text/ranking/skill-index.ts'
import { describedFor } from '../../offering/index.ts'
import { partsOf, type Subject } from '../subject/subject.ts'
import { readRecentRequests } from './recent-requests.ts'
import { isMuch, unrelatedTo } from './unrelated.ts'

export interface Trigger {
  request: string
  /** Its place among the skills that are listed for the request, from 1. Absent if it is not listed. */
  place: number | undefined
  /** The other skills that are listed. */
  rivals: string[]
  /** The skills that would be listed if it were not there. */
  pushesOut: string[]
}

export interface Triggers {
  /** How many recent requests were tried. */
  tried: number
  /** Those that list it, newest first. */
  listed: Trigger[]
  /** Set if it is listed for much work that has nothing to do with it. */
  risk: string | undefined
  isModelInvocable: boolean
}

/** Tries requests on one subject. Keep it while the person types: only the edited text is indexed again. */
export class TriggerFinder {
  private readonly others: SkillIndex
  private readonly requests: string[]
  private readonly options: Options
  private readonly listedWithout = new Map<string, string[]>()

  private constructor(others: SkillIndex, requests: string[], options: Options) {
    this.others = others
    this.requests = requests
    this.options = options
  }

  /** `cwd` says which project's skills compete with a subject that has no project. */
  static async of(desk: Desk, subject: Subject, cwd?: string): Promise<TriggerFinder> {
    const { values: options } = readOptions(desk)
    const own = new Set([subject.skill, ...subject.contents, ...subject.replaced].map((each) => each?.name))
    const library = await scanLibrary(searchedRoots(desk, options, { cwds: [subject.project ?? cwd ?? []].flat() }))
    const others = loadedSkills(library).filter(({ name, fields }) => !own.has(name) && fields?.modelInvocable)
    return new TriggerFinder(await indexLibrary(desk, others, options), requestsFor(desk, subject), options)
  }

  /** Tries the recent requests. */
  find(subject: Subject): Triggers {
    const listed = this.try(subject, this.requests).filter(({ place }) => place !== undefined)
    const unrelated = unrelatedTo(
      subject,
      listed.map(({ request }) => request),
    )
    const risk = isMuch(unrelated, this.requests)
      ? t(
          'It would be listed for {0} of your last {1} requests that seem to be about other things, such as “{2}”. Narrow its description.',
          unrelated.length,
          this.requests.length,
          unrelated[0]!,
        )
      : undefined
    return {
      tried: this.requests.length,
      listed,
      risk,
      isModelInvocable: subject.contents.some((each) => partsOf(each).modelInvocable),
    }
  }

  try({ contents }: Subject, requests: string[]): Trigger[] {
    const { others, options } = this
    const own = contents.map(partsOf).filter(({ modelInvocable }) => modelInvocable)
    const slots = [...others.slots, ...slotsOf(own, options.bodyIndexChars ?? Infinity)]
    const index = { skills: [...others.skills, ...own], slots, engine: new Engine(slots) }
    const isOwn = (name: string): boolean => own.some((each) => each.name === name)
    return requests.map((request) => {
      const names = this.namesFor(index, request)
      const place = names.findIndex(isOwn) + 1 || undefined
      if (place && !this.listedWithout.has(request)) this.listedWithout.set(request, this.namesFor(others, request))
      const pushesOut = place ? this.listedWithout.get(request)!.filter((name) => !names.includes(name)) : []
      return { request, place, rivals: names.filter((name) => !isOwn(name)), pushesOut }
    })
  }

  private namesFor(index: SkillIndex, request: string): string[] {
    return describedFor(index, request, this.options).map(({ name }) => name)
  }
}

function requestsFor(desk: Desk, { project, isForProject }: Subject): string[] {
  return readRecentRequests(desk)(isForProject ? project : undefined)
}
