import { t } from '../../base/messages.ts'
import { readActivity } from '../../library/activity/activity.ts'
import { findSuspectSkills } from '../../library/activity/suspects.ts'
import { readLatestLoads, type Use } from '../../library/activity/uses.ts'
import { type Evidence, listPending, targetsOf } from '../../library/candidate.ts'
import { indexLibrary } from '../../library/search/library-index.ts'
import { readDismissedOverlaps } from '../../library/skills/dismissed.ts'
import { recordReader } from '../../library/skills/records.ts'
import type { Skill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { nearCopies } from '../../text/ranking/overlap.ts'
import { termIds } from '../../text/ranking/terms.ts'
import { findSettled } from './recent-candidates.ts'

/** A pattern counts after it appears in this many turns. */
const ENOUGH_TURNS = 3
/** The share of each skill's turns that two skills must have in common to be composed. */
const TOGETHER_SHARE = 0.6
const RECENT_TURNS = 30

export interface Suggestion {
  kind: 'merge' | 'compose' | 'split'
  skills: Skill[]
  reason: string
  evidence: Evidence[]
}

interface UsedSkill {
  id: string
  skill: Skill
  /** The turns that loaded the skill, keyed by session and turn number. */
  turns: Map<string, Evidence>
}

/**
 * Suggests evolutions from how `skills` were loaded. Injection is not use, and similarity alone is not enough: a large downloaded
 * library would flood the queue. Skips pinned and suspect skills, skills with a pending candidate, and sets that already had a candidate.
 */
export async function suggestEvolutions(desk: Desk, skills: Skill[]): Promise<Suggestion[]> {
  const used = await findUsed(desk, skills)
  if (used.length === 0) return []
  const found = [...(await findMerges(desk, used)), ...findCompositions(used), ...used.flatMap(findSplit)]
  if (found.length === 0) return []
  const idOf = new Map(used.map(({ skill, id }) => [skill, id]))
  const pending = listPending(desk)
  const busy = new Set(pending.flatMap(targetsOf).map(({ id }) => id))
  const suspects = await findSuspectSkills(desk, [...idOf.keys()])
  const proposed = new Set(
    [...pending, ...(await findSettled(desk))]
      .filter(({ kind }) => kind !== 'new')
      .map(({ sources }) =>
        sources
          .map(({ id }) => id)
          .sort()
          .join(),
      ),
  )
  return found.filter((suggestion) => {
    const ids = suggestion.skills.map((skill) => idOf.get(skill) ?? '').sort()
    const isNew = !proposed.has(ids.join()) && !ids.some((id) => busy.has(id))
    proposed.add(ids.join())
    return isNew && !suggestion.skills.some(({ path }) => suspects.has(path))
  })
}

async function findUsed(desk: Desk, skills: Skill[]): Promise<UsedSkill[]> {
  const keyOf = ({ sessionId, turn }: Partial<Use>): string => `${sessionId} ${turn}`
  const uses = await readLatestLoads(desk)
  if (uses.length < ENOUGH_TURNS) return []
  const tasks = new Map(
    readActivity(desk)
      .filter(({ task }) => task)
      .map((line) => [keyOf(line), line.task]),
  )
  const turnsById = new Map<string, Map<string, Evidence>>()
  for (const { skillId, at, sessionId, turn } of uses) {
    const key = keyOf({ sessionId, turn })
    turnsById.set(
      skillId,
      (turnsById.get(skillId) ?? new Map<string, Evidence>()).set(key, { at, sessionId, turn, task: tasks.get(key) ?? '' }),
    )
  }
  const recordOf = recordReader(desk)
  return skills.flatMap((skill) => {
    const { id, pinned } = recordOf(skill.path)
    const turns = turnsById.get(id)
    return turns && !pinned ? { id, skill, turns: new Map([...turns].slice(-RECENT_TURNS)) } : []
  })
}

async function findMerges(desk: Desk, used: UsedSkill[]): Promise<Suggestion[]> {
  if (used.length < 2) return []
  const index = await indexLibrary(
    desk,
    used.map(({ skill }) => skill),
  )
  const isDismissed = readDismissedOverlaps(desk)
  return used.flatMap((one) =>
    nearCopies(index, one.skill).flatMap(({ skill, nearCopy }): Suggestion[] => {
      const evidence = [...new Map([...one.turns, ...(used.find((other) => other.skill === skill)?.turns ?? [])]).values()]
      if (!nearCopy || evidence.length < ENOUGH_TURNS || isDismissed(one.skill.path, skill.path)) return []
      return [
        {
          kind: 'merge',
          skills: [one.skill, skill],
          evidence,
          reason: t('{0} and {1} do the same task, and both are in use.', one.skill.name, skill.name),
        },
      ]
    }),
  )
}

function findCompositions(used: UsedSkill[]): Suggestion[] {
  const frequent = used.filter(({ turns }) => turns.size >= ENOUGH_TURNS)
  return frequent.flatMap((one, index) =>
    frequent.slice(index + 1).flatMap((other): Suggestion[] => {
      const evidence = [...one.turns].filter(([key]) => other.turns.has(key)).map(([, turn]) => turn)
      const isHabit = evidence.length >= Math.max(ENOUGH_TURNS, TOGETHER_SHARE * Math.max(one.turns.size, other.turns.size))
      if (!isHabit || new Set(evidence.map(({ sessionId }) => sessionId)).size < 2) return []
      const reason = t('{0} and {1} were loaded together in {2} turns.', one.skill.name, other.skill.name, evidence.length)
      return [{ kind: 'compose', skills: [one.skill, other.skill], evidence, reason }]
    }),
  )
}

/** Groups a skill's tasks by shared words, ignoring the skill's name. Two large groups with no shared word suggest a split. */
function findSplit({ skill, turns }: UsedSkill): Suggestion[] {
  const ownTerms = new Set(termIds(skill.name))
  let groups: { terms: Set<number>; evidence: Evidence[] }[] = []
  for (const turn of turns.values()) {
    const terms = termIds(turn.task).filter((term) => !ownTerms.has(term))
    const related = groups.filter((group) => terms.some((term) => group.terms.has(term)))
    const joined = {
      terms: new Set([...terms, ...related.flatMap((group) => [...group.terms])]),
      evidence: [...related.flatMap(({ evidence }) => evidence), turn],
    }
    groups = [...groups.filter((group) => !related.includes(group)), joined]
  }
  const sizeable = groups.filter(({ evidence }) => evidence.length >= ENOUGH_TURNS)
  if (sizeable.length < 2) return []
  const reason = t('{0} is loaded for {1} unrelated kinds of task.', skill.name, sizeable.length)
  return [{ kind: 'split', skills: [skill], evidence: sizeable.flatMap(({ evidence }) => evidence), reason }]
}
