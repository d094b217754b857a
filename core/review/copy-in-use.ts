import { listRoots } from '../library/roots.ts'
import { findSkill, scanLibrary } from '../library/scan.ts'
import type { Desk } from '../state/desk.ts'
import type { PlannedSkill } from './plan.ts'

/** After an accept: the file that DSH loads under the skill's name, in the skill's own project or else at `cwd`. */
export async function copyInUse(
  desk: Desk,
  { name, root, target }: PlannedSkill,
  cwd: string | undefined,
): Promise<string | undefined> {
  const project = root.project ?? target?.root.project ?? cwd
  const scope = { cwds: project === undefined ? [] : [project], sessionIds: root.sessionId === undefined ? [] : [root.sessionId] }
  return findSkill(await scanLibrary(listRoots(desk, scope)), name)?.path
}
