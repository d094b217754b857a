import { setImmediate as nextTick } from 'node:timers/promises'
import type { RawTurn } from '../../core/drafting/prepare-turn.ts'
import { rootsOfSession } from '../../core/drafting/surroundings.ts'
import { SKILL_NAME_PATTERN } from '../../core/format/skill-name.ts'
import { isRecord } from '../../core/is-record.ts'
import { rootOfSkill } from '../../core/library/locate.ts'
import { findSkill, type Library, scanLibrary } from '../../core/library/scan.ts'
import { type Skill, skillAt } from '../../core/library/skill.ts'
import type { Options } from '../../core/options/options.ts'
import { isRecipe } from '../../core/recipes/inputs.ts'
import { hasRecipeInputs, recipeValues } from '../../core/recipes/prompt.ts'
import { worthRemembering } from '../../core/secrets/mask.ts'
import { secretsIn } from '../../core/secrets/mask-json.ts'
import type { Route, SessionHeader } from '../runtime/dsh-versions.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { Step, Turn } from '../runtime/turns.ts'

const EARLIER_REQUESTS = 2
const SHORT_REPLY_CHARS = 200
const MAX_TYPED_VALUES = 50
/** How a request starts when it only makes sense after the one before. */
const FOLLOW_UP =
  /^(?:(?:y|yes|yep|ok|okay|sure|no|nope|go (?:ahead|on)|do (?:it|that)|continue|proceed|try again|retry)\b|好|是的|对[，。的]|可以|行[，。]|继续|不对|不是|再试|重试)/i
const NAMED = new RegExp(`(?<=^|\\s)/${SKILL_NAME_PATTERN}(?=\\s|$)`, 'g')
/** In prose, what may be a value: something quoted or assigned, or a word that is not plain lowercase English. */
const TYPED_VALUE =
  /(?<=["“])[^"“”\n]+(?=["”])|(?<=[=:：] ?)[^\s"“,，。]+|(?<![^\s,，。：])[a-z]*[^\sa-z"“,，。:：=/][^\s,，。：=]*/g

/** What a session's earlier turns mean for its next. */
interface SessionPast {
  /** Values given to recipes. A later turn may repeat them. */
  recipeValues: string[]
  /** Secrets that a label gave away. A later turn may use them without it. */
  secrets: string[]
  lastRequests: string[]
}

/** The paths of the skills that a turn loaded, by name, where the plugin saw them load. */
export type Announced = ReadonlyMap<string, string | undefined>

/** Reads the turns of one session, oldest first, as drafting takes them. */
export class SessionReader {
  private readonly runtime: Runtime
  private readonly header: SessionHeader
  private past: SessionPast = { recipeValues: [], secrets: [], lastRequests: [] }

  constructor(runtime: Runtime, header: SessionHeader) {
    this.runtime = runtime
    this.header = header
  }

  /** To be masked like secrets. */
  get recipeValues(): string[] {
    return this.past.recipeValues
  }

  /** Of all the turns read so far. */
  get secrets(): string[] {
    return this.past.secrets
  }

  /** Takes note of turns that are not drafted from. */
  async catchUp(turns: Turn[]): Promise<void> {
    const find = this.skillFinder(new Map())
    for (const turn of turns) {
      this.remember(turn, await this.runsRecipe(turn, [], find))
      await nextTick()
    }
  }

  /** Answers `undefined` where the turn ran a recipe: nothing of such a turn may be stored or sent. */
  async read(turn: Turn, route: Route | undefined, announced: Announced = new Map()): Promise<RawTurn | undefined> {
    const { options } = this.runtime
    const find = this.skillFinder(announced)
    const earlier = this.earlierRequests(turn)
    const ranRecipe = await this.runsRecipe(turn, [...announced.keys()], find)
    this.remember(turn, ranRecipe)
    if (ranRecipe) return undefined

    const names = [...new Set([...announced.keys(), ...loadedNames(turn, options)])]
    const loaded = await Promise.all(names.map(async (name) => ({ name, path: (await find(name))?.path })))
    const isShownApart = (step: Step): boolean =>
      isSkillLoad(step, options) &&
      !step.failed &&
      loaded.some(({ name, path }) => path !== undefined && name === nameLoadedBy(step))
    const steps = turn.steps.map((step) => ({ ...step, result: isShownApart(step) ? '' : step.result }))
    const { id: sessionId, cwd } = this.header
    return { sessionId, turn: turn.number, cwd, route, earlier, request: turn.request, steps, answer: turn.answer, loaded }
  }

  /** A `/name` counts even where DSH never got to load the skill, since the person has typed the values. */
  private async runsRecipe(
    turn: Turn,
    announced: string[],
    find: (name: string) => Promise<Skill | undefined>,
  ): Promise<boolean> {
    const typed = (turn.request.match(NAMED) ?? []).map((word) => word.slice(1))
    const skills = await Promise.all([...new Set([...announced, ...typed, ...loadedNames(turn, this.runtime.options)])].map(find))
    return hasRecipeInputs(turn.request) || skills.some((skill) => isRecipe(skill?.fields?.metadata))
  }

  private remember(turn: Turn, ranRecipe: boolean): void {
    const { request, ending } = turn
    const byHand = ranRecipe ? valuesTypedByHand(request) : []
    this.past = {
      recipeValues: [...this.past.recipeValues, ...recipeValues(request), ...byHand],
      secrets: worthRemembering([...this.past.secrets, ...secretsIn(turn)]),
      lastRequests:
        ending === 'completed' && !ranRecipe
          ? [...this.earlierRequests(turn), request].filter(Boolean).slice(-EARLIER_REQUESTS)
          : [],
    }
  }

  /** A turn that DSH started by itself, for a goal or a finished job, has no request of its own. */
  private earlierRequests({ request }: Turn): string[] {
    const followsUp = request === '' || (request.length <= SHORT_REPLY_CHARS && FOLLOW_UP.test(request.trim()))
    return followsUp ? this.past.lastRequests : []
  }

  /** It scans the roots at most once, and only for a name that was not announced. */
  private skillFinder(announced: Announced): (name: string) => Promise<Skill | undefined> {
    const { desk, options } = this.runtime
    let library: Promise<Library> | undefined
    return async (name) => {
      const path = announced.get(name)
      if (path !== undefined) return skillAt(path, rootOfSkill(desk, path))
      library ??= scanLibrary(rootsOfSession(desk, options, this.header.id, this.header.cwd))
      return findSkill(await library, name)
    }
  }
}

/** Loading or searching for a skill is not work, and `run_code` counts as the calls inside it. */
export function countToolCalls({ steps }: Turn, options: Options): number {
  return steps.filter(
    (step, index) =>
      !isSkillLoad(step, options) && step.tool !== options.searchToolName && (step.inCode || !steps[index + 1]?.inCode),
  ).length
}

function valuesTypedByHand(request: string): string[] {
  if (hasRecipeInputs(request) || request.search(NAMED) < 0) return []
  return (request.match(TYPED_VALUE) ?? []).slice(0, MAX_TYPED_VALUES).map((value) => value.replace(/[.!?;)]+$/, ''))
}

function isSkillLoad({ tool }: Step, { loadToolName }: Options): boolean {
  return tool === 'skill' || tool === loadToolName
}

function loadedNames({ invoked, steps }: Turn, options: Options): string[] {
  return [...invoked, ...steps.filter((step) => isSkillLoad(step, options) && !step.failed).map(nameLoadedBy)].filter(Boolean)
}

/** The call may give only a part of the name; its result gives the whole. */
function nameLoadedBy({ arguments: input, result }: Step): string {
  return (
    /^\s*<skill_content name="([^"]+)"/.exec(result)?.[1] ?? (isRecord(input) && typeof input.name === 'string' ? input.name : '')
  )
}
