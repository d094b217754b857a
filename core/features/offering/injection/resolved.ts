import * as z from 'zod/mini'
import type { InjectionMode, SelectedSkill } from '../../../library/selection/selection.ts'

const STATE_OF_CAUSE = {
  current: 'ready',
  /** A project skill's file differs from the text that the user approved. */
  changed: 'ready',
  gone: 'unknown',
  /** The chosen skill is gone, and another has its name. */
  replaced: 'unavailable',
  incomplete: 'unavailable',
  'over-limit': 'unavailable',
  broken: 'load-failed',
  'other-project': 'no-scope',
  /** Only DSH's registry can have the skill, and no session has looked it up yet. */
  'no-session': 'no-scope',
} as const

export type Cause = keyof typeof STATE_OF_CAUSE
export type SkillState = (typeof STATE_OF_CAUSE)[Cause]

export const LookupCause = z.strictObject({
  cause: z.enum(Object.keys(STATE_OF_CAUSE) as Cause[]),
  /** An error's message, or a path. */
  detail: z.optional(z.string()),
})

/** The result of looking up one selected skill. */
export interface Lookup extends z.infer<typeof LookupCause> {
  /** The exact text for the model. */
  content?: string | undefined
  /** The file that was found, for a skill that was selected by name only. */
  path?: string | undefined
}

export interface ResolvedSkill extends SelectedSkill, Lookup {
  state: SkillState
}

/** A selection, resolved for one set of folders. A skill is injected if it has `content`, whatever its state. */
export interface Injection {
  mode: InjectionMode
  skills: ResolvedSkill[]
}

export type InjectedSkill = ResolvedSkill & { content: string }

export function stateOf(cause: Cause): SkillState {
  return STATE_OF_CAUSE[cause]
}

export function injectedSkills({ skills }: Injection): InjectedSkill[] {
  return skills.filter((skill): skill is InjectedSkill => skill.content !== undefined)
}
