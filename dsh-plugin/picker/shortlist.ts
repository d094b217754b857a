import { statSync } from 'node:fs'
import { rootOfSkill } from '../../core/library/locate.ts'
import { listRecords, readRecord } from '../../core/library/records.ts'
import { listRoots, type Root, sessionRoots } from '../../core/library/roots.ts'
import { loadedSkills, scanLibrary } from '../../core/library/scan.ts'
import { type Skill, skillAt } from '../../core/library/skill.ts'
import type { Options } from '../../core/options/options.ts'
import { indexLibrary } from '../../core/search/library-index.ts'
import { searchSkills } from '../../core/search/search.ts'
import { buildIndex, type SkillIndex } from '../../core/search/skill-index.ts'
import { type Desk, statePath } from '../../core/state/desk.ts'
import { isSamePlace } from '../../core/state/paths.ts'
import { collectInSlices } from '../../core/state/slices.ts'

const MAX_OFFERED = 8

export interface Offered {
  skill: Skill
  /** False for another session's skill, which can only be proposed for promotion. */
  isLoadable: boolean
}

export interface Search {
  request: string
  cwd: string | undefined
  sessionIds: string[]
  /** Names that the model has already. */
  skip: Set<string>
  withOtherSessions: boolean
}

/** Finds, without a model, the few skills that the picker may choose among. */
export class Shortlist {
  private readonly desk: Desk
  private marked: { stamp: bigint | undefined; paths: string[] } | undefined

  constructor(desk: Desk) {
    this.desk = desk
  }

  /** By the id that the model is to call each. */
  async find(search: Search, options: Options): Promise<Map<string, Offered>> {
    const marked = options.picker === true ? undefined : await this.markedSkills()
    if (marked?.length === 0) return new Map()
    const own = listRoots(this.desk, { cwds: search.cwd ? [search.cwd] : [], sessionIds: search.sessionIds })
    const isOthers = ({ sessionId }: Root): boolean =>
      search.withOtherSessions && sessionId !== undefined && !search.sessionIds.includes(sessionId)
    const inReach = marked?.filter(({ root }) => isOthers(root) || own.some(({ path }) => isSamePlace(path, root.path))) ?? [
      ...loadedSkills(await scanLibrary(own)),
      ...loadedSkills(await scanLibrary(sessionRoots(this.desk).filter(isOthers))),
    ]
    const pool = inReach.filter(({ name, fields }) => fields?.modelInvocable && !search.skip.has(name))
    if (pool.length === 0) return new Map()

    const index = await indexLibrary(this.desk, pool, options)
    // What the agent wrote itself, nobody has read: it does not step in.
    const skills = plausibleMatches(index, search.request, options).filter(
      ({ path }) => readRecord(this.desk, path).unreviewedSince === undefined,
    )
    return new Map(skills.map((skill, rank) => [`s${rank + 1}`, { skill, isLoadable: !isOthers(skill.root) }]))
  }

  /** With nothing marked, which is the default, this one stat is all that the picker costs a turn. */
  private async markedSkills(): Promise<Skill[]> {
    const stamp = statSync(statePath(this.desk, 'records'), { bigint: true, throwIfNoEntry: false })?.ctimeNs
    if (!this.marked || this.marked.stamp !== stamp) {
      const records = await collectInSlices(listRecords(this.desk))
      this.marked = { stamp, paths: records.filter(({ loadWhenRelevant }) => loadWhenRelevant).map(({ path }) => path) }
    }
    return this.marked.paths.flatMap((path) => skillAt(path, rootOfSkill(this.desk, path)) ?? [])
  }
}

/** A long body shares words with almost any request, so the name or the description, which is all that the model sees, must share one too. */
function plausibleMatches(index: SkillIndex<Skill>, request: string, options: Options): Skill[] {
  const hits = searchSkills(index, request, { ...options, maxResults: MAX_OFFERED })
    .filter(({ match }) => match !== 'weak')
    .map(({ skill }) => skill)
  const byMetadata = searchSkills(buildIndex(hits), request, { maxResults: MAX_OFFERED }).map(({ skill }) => skill)
  return hits.filter((skill) => byMetadata.includes(skill))
}
