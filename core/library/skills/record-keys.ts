// A skill's record is a file that is named by a key. The key is made from the skill's path, but one skill can have several
// paths: through links, in other worktrees, and before its project was renamed.
import { dirname, join } from 'node:path'
import { statSync } from 'node:fs'
import { hashOf } from '../../base/hash.ts'
import type { Desk } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { toStoredPath } from '../../store/paths.ts'
import { pathFinder, rootEntryOf } from './links.ts'
import { rootContaining } from './locate.ts'
import { projectKeyOf } from './projects.ts'

/** Hosts often ask for the keys of a whole library, and each key costs a hash. */
const knownKeys = new WeakMap<Desk, Map<string, string>>()

/** Makes a function that gives every key that a skill's record may have. A new record gets the first one. */
export function keyFinder(desk: Desk): (path: string) => string[] {
  const pathsOf = pathFinder(desk)
  const projects = new Map<string, { folder: string; key: string; isWorktree: boolean } | undefined>()
  const projectOf = (root: string): ReturnType<typeof projects.get> => {
    const folder = rootContaining(desk, root)?.project
    if (folder === undefined) return undefined
    const isWorktree = unlessMissing(() => statSync(join(folder, '.git'), { throwIfNoEntry: false }))?.isFile() === true
    return { folder, key: projectKeyOf(desk, folder), isWorktree }
  }
  const spellingsOf = (path: string): string[] => {
    const root = dirname(rootEntryOf(path))
    if (!projects.has(root)) projects.set(root, projectOf(root))
    const project = projects.get(root)
    if (!project || project.key === project.folder) return [path]
    // Release 0.1.0 filed the records of a worktree under the worktree's own path.
    return [project.key + path.slice(project.folder.length), ...(project.isWorktree ? [path] : [])]
  }
  return (path) =>
    pathsOf(path)
      .flatMap(spellingsOf)
      .flatMap((spelling) => keysOfSpelling(desk, spelling))
}

/** Whether two paths lead to one skill. */
export function isSameSkill(desk: Desk, a: string, b: string): boolean {
  if (a === b) return true
  const keysOf = keyFinder(desk)
  const keys = keysOf(a)
  return keysOf(b).some((key) => keys.includes(key))
}

function keysOfSpelling(desk: Desk, path: string): string[] {
  const known = knownKeys.get(desk) ?? knownKeys.set(desk, new Map()).get(desk)!
  const keyFor = (spelling: string): string => hashOf(spelling).slice(0, 16)
  const key = known.get(path) ?? known.set(path, keyFor(toStoredPath(desk, path))).get(path)!
  // On Windows, release 0.1.0 made keys from VS Code's lowercase drive letter.
  return /^[A-Za-z]:/.test(path) ? [key, keyFor(path.charAt(0).toLowerCase() + path.slice(1))] : [key]
}
