import { join, relative } from 'node:path'
import * as z from 'zod/mini'
import { Hash, hashOf } from '../../base/hash.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { isSameRealPath } from '../../store/paths.ts'
import { AbsolutePath, readState } from '../../store/state-file.ts'
import { isSkillName } from '../../text/front-matter/skill-name.ts'
import { rootOfSkill } from '../skills/locate.ts'
import { projectKeyOf } from '../skills/projects.ts'
import { isSameSkill } from '../skills/record-keys.ts'
import { findProject } from '../skills/roots.ts'

export const INJECTION_MODES = ['each-prompt', 'start-only'] as const
export type InjectionMode = (typeof INJECTION_MODES)[number]

const Choice = z.strictObject({
  /** The file that was chosen. Absent for a skill that only DSH's registry knows. */
  path: z.optional(AbsolutePath),
  /** For a project skill: the only project that it is injected in. */
  project: z.optional(z.string()),
  /** Recognises that project in its worktrees, and after a rename. */
  projectKey: z.optional(z.string()),
  /** The stored text that the person last approved. Without it, the file is injected as it is. */
  approved: z.optional(Hash),
})

export interface SelectedSkill extends z.infer<typeof Choice> {
  name: string
  /** Its key in the stored selection, if that is not its name. */
  key?: string | undefined
}

export interface Selection {
  mode: InjectionMode
  /** In the order of choosing. */
  skills: SelectedSkill[]
}

/** Keyed by name, with `@` and more after it if several projects have one name. That way Undo can put back one skill and leave later toggles alone. */
export const StoredSelection = z.strictObject({
  mode: z.enum(INJECTION_MODES),
  skills: z.record(z.string().check(z.refine((key) => isSkillName(nameInKey(key)))), Choice),
})

export function selectionPath(desk: Desk): string {
  return statePath(desk, 'selection.json')
}

export function readSelection(desk: Desk): Selection {
  const stored = readState(desk, selectionPath(desk), StoredSelection)
  return {
    mode: stored?.mode ?? 'each-prompt',
    skills: Object.entries(stored?.skills ?? {}).map(([key, choice]) => ({
      name: nameInKey(key),
      ...(key.includes('@') && { key }),
      ...choice,
    })),
  }
}

export function toStoredSelection({ mode, skills }: Selection): z.infer<typeof StoredSelection> {
  const stored = new Map<string, z.infer<typeof Choice>>()
  for (const { name, key = name, ...choice } of skills) {
    const isTakenByAnother = stored.has(key) && stored.get(key)?.project !== choice.project
    stored.set(isTakenByAnother ? `${name}@${hashOf(choice.project ?? '').slice(0, 8)}` : key, choice)
  }
  return { mode, skills: Object.fromEntries(stored) }
}

function nameInKey(key: string): string {
  return key.split('@')[0]!
}

export function projectKeyOfChoice(desk: Desk, { project, projectKey }: SelectedSkill): string | undefined {
  return projectKey ?? (project && projectKeyOf(desk, project))
}

/** Whether `path` leads to the file that was chosen, through whichever link or worktree. */
export function isChosenFile(desk: Desk, skill: SelectedSkill, path: string): boolean {
  if (skill.path === undefined) return false
  const { project } = rootOfSkill(desk, path)
  const here = project === undefined || skill.project === undefined ? skill : inProjects(desk, skill, [project])
  return here !== undefined && isSameSkill(desk, here.path!, path)
}

/** A project's chosen skill as it is spelled in one of `projects`, or `undefined` if none of them is its project. */
function inProjects(desk: Desk, skill: SelectedSkill, projects: string[]): SelectedSkill | undefined {
  const { path = '', project: own = '' } = skill
  const key = projectKeyOfChoice(desk, skill)
  const isSame = (other: string): boolean =>
    projectKeyOf(desk, other) === key || (other !== own && isSameRealPath(other, own) && projectKeyOf(desk, own) === key)
  const project = projects.toSorted((a, b) => Number(b === own) - Number(a === own)).find(isSame)
  return project === undefined ? undefined : { ...skill, project, path: join(project, relative(own, path)) }
}

/**
 * The selection as seen from some working folders. The paths of their projects' skills are spelled as they are there.
 * Another project's skill is marked `isElsewhere`, and is left out if a skill of its name is injected here.
 */
export function readSelectionAt(
  desk: Desk,
  cwds: string[],
): { mode: InjectionMode; skills: (SelectedSkill & { isElsewhere?: true })[] } {
  const { mode, skills } = readSelection(desk)
  const projects = cwds.map(findProject)
  const seen = skills.map((skill) =>
    skill.project === undefined ? skill : (inProjects(desk, skill, projects) ?? { ...skill, isElsewhere: true as const }),
  )
  const namesHere = seen.flatMap((skill) => ('isElsewhere' in skill ? [] : skill.name))
  return { mode, skills: seen.filter((skill) => !('isElsewhere' in skill) || !namesHere.includes(skill.name)) }
}
