import { rootsOfSession } from '../../core/library/search/searched-roots.ts'
import { rootOfSkill } from '../../core/library/skills/locate.ts'
import { findSkill, type Library, scanLibrary } from '../../core/library/skills/scan.ts'
import { type Skill, skillAt } from '../../core/library/skills/skill.ts'
import type { Runtime } from './runtime.ts'

/** The paths of the skills that the plugin saw being loaded, by name. */
export type LoadedPaths = ReadonlyMap<string, string | undefined>

export type SkillFinder = (name: string) => Promise<Skill | undefined>

export interface SessionScope {
  id: string
  cwd?: string | undefined
}

/** Finds the skills that a session's log names. It scans the roots at most once, and only for a name that was not announced. */
export function skillFinder(
  { desk, options }: Pick<Runtime, 'desk' | 'options'>,
  { id, cwd }: SessionScope,
  announced?: LoadedPaths,
): SkillFinder {
  let library: Promise<Library> | undefined
  return async (name) => {
    const path = announced?.get(name)
    if (path !== undefined) return skillAt(path, rootOfSkill(desk, path))
    library ??= scanLibrary(rootsOfSession(desk, options, id, cwd))
    return findSkill(await library, name)
  }
}
