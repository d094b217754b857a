import { isRecord } from '../../core/base/is-record.ts'
import { REPORT } from '../../core/features/learning/index.ts'
import type { Options } from '../../core/library/options/options.ts'
import { rootsOfSession } from '../../core/library/search/searched-roots.ts'
import { rootOfSkill } from '../../core/library/skills/locate.ts'
import { findSkill, type Library, scanLibrary } from '../../core/library/skills/scan.ts'
import { type Skill, skillAt } from '../../core/library/skills/skill.ts'
import type { Runtime } from './runtime.ts'
import type { Step, Turn } from './turns.ts'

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

export function loadedNames({ invoked, picked, steps }: Turn, options: Options): string[] {
  const fetched = steps.filter((step) => isSkillLoad(step, options) && !step.failed).map(nameLoadedBy)
  return [...new Set([...invoked, ...picked, ...fetched])].filter(Boolean)
}

export function isSkillLoad({ tool }: Step, { loadToolName }: Options): boolean {
  return tool === 'skill' || tool === loadToolName
}

/** The call may give only a part of the name; its result gives the whole. */
export function nameLoadedBy({ arguments: input, result }: Step): string {
  return (
    /^\s*<skill_content name="([^"]+)"/.exec(result)?.[1] ?? (isRecord(input) && typeof input.name === 'string' ? input.name : '')
  )
}

/** Skill loads, skill searches and reports do not count. `run_code` counts as the calls inside it. */
export function countToolCalls({ steps }: Turn, options: Options): number {
  return steps.filter(
    (step, index) =>
      !isSkillLoad(step, options) &&
      ![options.searchToolName, REPORT].includes(step.tool) &&
      (step.inCode || !steps[index + 1]?.inCode),
  ).length
}
