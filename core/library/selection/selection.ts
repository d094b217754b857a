import * as z from 'zod/mini'
import { Hash } from '../../base/hash.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { AbsolutePath, readState } from '../../store/state-file.ts'
import { isSkillName } from '../../text/front-matter/skill-name.ts'

export const INJECTION_MODES = ['each-prompt', 'start-only'] as const
export type InjectionMode = (typeof INJECTION_MODES)[number]

const Choice = z.strictObject({
  /** The file that was chosen. Absent for a skill that only DSH's registry knows. */
  path: z.optional(AbsolutePath),
  /** For a project skill: the only project that it is injected in. */
  project: z.optional(z.string()),
  /** For a project skill: the stored text that the person last approved. */
  approved: z.optional(Hash),
})

export interface SelectedSkill extends z.infer<typeof Choice> {
  name: string
}

export interface Selection {
  mode: InjectionMode
  /** In the order of choosing. */
  skills: SelectedSkill[]
}

/** Keyed by name, so that Undo can put back one skill and leave later toggles alone. */
export const StoredSelection = z.strictObject({
  mode: z.enum(INJECTION_MODES),
  skills: z.record(z.string().check(z.refine(isSkillName)), Choice),
})

export function selectionPath(desk: Desk): string {
  return statePath(desk, 'selection.json')
}

export function readSelection(desk: Desk): Selection {
  const stored = readState(desk, selectionPath(desk), StoredSelection)
  return {
    mode: stored?.mode ?? 'each-prompt',
    skills: Object.entries(stored?.skills ?? {}).map(([name, choice]) => ({ name, ...choice })),
  }
}

export function toStoredSelection({ mode, skills }: Selection): z.infer<typeof StoredSelection> {
  return { mode, skills: Object.fromEntries(skills.map(({ name, ...choice }) => [name, choice])) }
}
