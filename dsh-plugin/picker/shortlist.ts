import { collectInSlices } from '../../core/base/slices.ts'
import type { Options } from '../../core/library/options/options.ts'
import { withExperience } from '../../core/library/search/experience.ts'
import { indexLibrary } from '../../core/library/search/library-index.ts'
import { rootOfSkill } from '../../core/library/skills/locate.ts'
import { listRecords, readRecord } from '../../core/library/skills/records.ts'
import { listRoots, type Root, sessionRoots } from '../../core/library/skills/roots.ts'
import { type Skill, skillAt } from '../../core/library/skills/skill.ts'
import { type Desk, statePath } from '../../core/store/desk.ts'
import { folderStamp } from '../../core/store/files.ts'
import { isSameRealPath } from '../../core/store/paths.ts'
import { searchSkills } from '../../core/text/ranking/search.ts'
import { buildIndex, type SkillIndex } from '../../core/text/ranking/skill-index.ts'
import type { Runtime } from '../runtime/runtime.ts'

const MAX_SHORTLISTED = 8

export interface ShortlistedSkill {
  skill: Skill
  /** False for another session's skill, which can only be proposed for promotion. */
  isLoadable: boolean
}

export interface ShortlistRequest {
  request: string
  cwd: string | undefined
  sessionIds: string[]
  /** Names that the model has already. */
  skip: Set<string>
  withOtherSessions: boolean
}

/** Finds, without a model, the few skills that the picker may choose among. */
export class Shortlist {
  private readonly runtime: Runtime
  private readonly desk: Desk
  private marked: { stamp: bigint | undefined; paths: string[] } | undefined
  private indexed: { pool: Skill[]; bodyIndexChars: Options['bodyIndexChars']; index: SkillIndex<Skill> } | undefined

  constructor(runtime: Runtime) {
    this.runtime = runtime
    this.desk = runtime.desk
  }

  /** Returns the skills by the id that the prompt gives each one. */
  async find({ request, cwd, sessionIds, skip, withOtherSessions }: ShortlistRequest): Promise<Map<string, ShortlistedSkill>> {
    const { desk, options, scans } = this.runtime
    const marked = options.picker === true ? undefined : await this.markedSkills()
    if (marked?.length === 0) return new Map()
    const own = listRoots(desk, { cwds: cwd ? [cwd] : [], sessionIds })
    const isOthers = ({ sessionId }: Root): boolean =>
      withOtherSessions && sessionId !== undefined && !sessionIds.includes(sessionId)
    const inReach = marked?.filter(({ root }) => isOthers(root) || own.some(({ path }) => isSameRealPath(path, root.path))) ?? [
      ...(await scans.skillsIn(own)),
      ...(await scans.skillsIn(sessionRoots(desk).filter(isOthers))),
    ]
    const pool = inReach.filter(({ fields }) => fields?.modelInvocable)
    if (pool.length === 0) return new Map()

    const skills = plausibleMatches(await withExperience(desk, await this.indexOf(pool)), request, skip, options)
      .flatMap(({ path, root }) => skillAt(path, root) ?? [])
      // Never pick a skill that the agent wrote and nobody has reviewed.
      .filter(({ path, fields }) => fields?.modelInvocable && readRecord(desk, path).unreviewedSince === undefined)
    return new Map(skills.map((skill, rank) => [`s${rank + 1}`, { skill, isLoadable: !isOthers(skill.root) }]))
  }

  private async indexOf(pool: Skill[]): Promise<SkillIndex<Skill>> {
    const { bodyIndexChars } = this.runtime.options
    const last = this.indexed
    const isSame = last?.pool.length === pool.length && pool.every((skill, at) => skill === last.pool[at])
    if (isSame && last.bodyIndexChars === bodyIndexChars) return last.index
    const index = await indexLibrary(this.desk, pool, { bodyIndexChars })
    this.indexed = { pool, bodyIndexChars, index }
    return index
  }

  /** The skills marked `loadWhenRelevant`. By default there are none, and the picker costs one stat per turn. */
  private async markedSkills(): Promise<Skill[]> {
    const stamp = folderStamp(statePath(this.desk, 'records'))
    if (!this.marked || this.marked.stamp !== stamp) {
      const records = await collectInSlices(listRecords(this.desk))
      this.marked = { stamp, paths: records.filter(({ loadWhenRelevant }) => loadWhenRelevant).map(({ path }) => path) }
    }
    return this.marked.paths.flatMap((path) => skillAt(path, rootOfSkill(this.desk, path)) ?? [])
  }
}

/** A long body matches almost any request, so the name or description must match too. The model sees only those. */
function plausibleMatches(index: SkillIndex<Skill>, request: string, skip: Set<string>, options: Options): Skill[] {
  const hits = searchSkills(index, request, { ...options, maxResults: MAX_SHORTLISTED + skip.size })
    .filter(({ name, match }) => match !== 'weak' && !skip.has(name))
    .slice(0, MAX_SHORTLISTED)
    .map(({ skill }) => skill)
  const byMetadata = searchSkills(buildIndex(hits), request, { maxResults: MAX_SHORTLISTED }).map(({ skill }) => skill)
  return hits.filter((skill) => byMetadata.includes(skill))
}
