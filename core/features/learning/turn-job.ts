// One drafting of one turn, and how the skills that a reply names are found.
import type { Skill } from '../../library/skills/skill.ts'
import { nearCopies } from '../../text/ranking/overlap.ts'
import { type Drafter } from './drafter.ts'
import type { Written } from './reply.ts'
import type { SavedTurn } from './saved-turns.ts'
import { type KnownSkill, type Surroundings } from './surroundings.ts'

export interface Job {
  drafter: Drafter
  turn: SavedTurn
  around: Surroundings
  /** Absent for automatic drafting, which alone counts against the daily allowance. */
  request: DraftRequest | undefined
  /** True if the user asked for this very turn. Earlier rejections then do not apply. */
  asked: boolean
}

export interface DraftRequest {
  /** What the user wants kept. */
  hint?: string | undefined
  /** Set if Learn from Past Sessions chose the turn. */
  past?: { sessions: number } | undefined
}

export function skillNamed({ around }: Job, name: string | undefined): Skill | undefined {
  return (
    around.known.find(({ skill }) => skill.name === name)?.skill ?? around.library.skills.find((skill) => skill.name === name)
  )
}

/** The skill that the reply says it builds on. */
export function findParent(job: Job, { derivedFrom = '' }: Written): Skill | undefined {
  return skillNamed(job, derivedFrom) ?? job.around.otherSessions.get(derivedFrom)
}

/** The skill that the reply updates: a skill with the same name, or else a near-copy. */
export function findTarget(job: Job, reply: Written): Skill | undefined {
  const [written] = reply.skills
  if (findParent(job, reply)) return undefined
  return skillNamed(job, written.name) ?? nearCopies(job.around.library, written).find(({ nearCopy }) => nearCopy)?.skill
}

export function findShownWhole({ around }: Job, { path }: Skill): KnownSkill | undefined {
  return around.known.find(({ skill, text }) => skill.path === path && text !== undefined)
}
