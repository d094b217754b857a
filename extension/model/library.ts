import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { flatMapInSlices } from '../../core/base/slices.ts'
import { hasCode } from '../../core/features/tool-skills/index.ts'
import { listRoots } from '../../core/library/skills/roots.ts'
import { type Library, rescanLibrary, scanLibrary } from '../../core/library/skills/scan.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import { isInside } from '../../core/store/paths.ts'
import { workspaceFolders } from '../editor/workspace.ts'

/** The open projects' roots and the user's. */
export interface OpenLibrary extends Library {
  /** The skills that carry code. */
  withCode: Skill[]
}

/** Rescans only the `changed` paths if they are known. Otherwise scans every root. */
export async function readLibrary(desk: Desk, previous: OpenLibrary, changed: string[] | undefined): Promise<OpenLibrary> {
  const roots = listRoots(desk, { cwds: workspaceFolders() })
  const isFullScan =
    !changed ||
    !isDeepStrictEqual(roots, previous.roots) ||
    roots.some((root) => changed.some((path) => isInside(path, root.path)))
  const library = await (isFullScan ? scanLibrary(roots) : rescanLibrary(previous, changed))
  // A skill's code can be added or removed without a change to its SKILL.md.
  const folders = new Set([
    ...previous.withCode.map(({ folder }) => folder),
    ...(changed ?? []).flatMap((path) => [path, dirname(path)]),
  ])
  const skillsToCheck = isFullScan ? library.skills : library.skills.filter(({ folder }) => folders.has(folder))
  return { ...library, withCode: await flatMapInSlices(skillsToCheck, (skill) => (hasCode(skill.folder) ? [skill] : [])) }
}

export function isSameLibrary(a: OpenLibrary, b: OpenLibrary): boolean {
  return (
    isSameList(a.skills, b.skills) &&
    isSameList(a.withCode, b.withCode) &&
    isDeepStrictEqual([a.roots, a.faults], [b.roots, b.faults])
  )
}

/** A scan returns the very same object for a skill whose file is unchanged. */
function isSameList(a: Skill[], b: Skill[]): boolean {
  return a.length === b.length && a.every((skill, index) => skill === b[index])
}
