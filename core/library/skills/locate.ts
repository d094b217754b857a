import { basename, dirname, join, relative, sep } from 'node:path'
import { type Desk, statePath } from '../../store/desk.ts'
import { isId } from '../../store/ids.ts'
import { isInside, isSameRealPath } from '../../store/paths.ts'
import { customRoot, projectRoots, type Root, sessionRoot, userRoots } from './roots.ts'

export const SKILL_FILE = 'SKILL.md'

/** The root that `path` lies in, at any depth, judged by the path alone. */
export function rootContaining(desk: Desk, path: string): Root | undefined {
  const user = userRoots(desk).find((root) => isInside(root.path, path))
  if (user) return user
  const [session, area] = segmentsBelow(statePath(desk, 'sessions'), path)
  if (session && area === 'skills') return sessionRoot(desk, decodeURIComponent(session))
  if (isInside(desk.stateDir, path)) return undefined
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    const root = basename(folder) === 'skills' && projectRoots(dirname(dirname(folder))).find((each) => each.path === folder)
    if (root) return root
  }
  return undefined
}

/** If `path` reaches a user root through a link (a linked home, for example), returns the path that DSH uses instead. */
export function throughUserRoot(desk: Desk, path: string): string {
  const roots = userRoots(desk)
  if (roots.some((root) => isInside(root.path, path))) return path
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    const same = roots.find((root) => isSameRealPath(root.path, folder))
    if (same) return join(same.path, relative(folder, path))
  }
  return path
}

/** The root of a skill file. Outside DSH's roots, the folder that contains the skill counts as its root. */
export function rootOfSkill(desk: Desk, path: string): Root {
  return rootContaining(desk, path) ?? customRoot(basename(path) === SKILL_FILE ? dirname(dirname(path)) : dirname(path))
}

/** The id of the candidate that `path` is a file of. */
export function candidateIdOf(desk: Desk, path: string): string | undefined {
  const [id] = segmentsBelow(statePath(desk, 'candidates'), path)
  return id !== undefined && isId(id) ? id : undefined
}

/** A skill's own folder. A flat skill has none. */
export function ownFolderOf(path: string, root: Root): string | undefined {
  const folder = dirname(path)
  return folder === root.path ? undefined : folder
}

export function skillFileIn(folder: string): string {
  return join(folder, SKILL_FILE)
}

function segmentsBelow(folder: string, path: string): string[] {
  return isInside(folder, path) ? relative(folder, path).split(sep) : []
}
