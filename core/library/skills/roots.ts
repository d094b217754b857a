import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { isSameRealPath, withCapitalDrive } from '../../store/paths.ts'

export type Shelf = 'session' | 'project' | 'user'

/** A folder that skills are loaded from. */
export interface Root {
  path: string
  shelf: Shelf
  /** DSH's name for the root; `session` is ours, and `custom` is any other folder. */
  source: 'session' | 'project-dsh' | 'project-agents' | 'custom' | 'user-dsh' | 'user-agents' | 'bundled'
  project?: string
  sessionId?: string
  /** If set, the scan of a large root is cached in this desk's state for the next process. */
  desk?: Desk
}

export function userRoot(desk: Desk): Root {
  return { path: join(desk.dshHome, 'skills'), shelf: 'user', source: 'user-dsh', desk }
}

export function userRoots(desk: Desk): Root[] {
  const bundled: Root[] = desk.bundledRoot ? [{ path: desk.bundledRoot, shelf: 'user', source: 'bundled', desk }] : []
  return [userRoot(desk), { path: join(desk.agentsHome, 'skills'), shelf: 'user', source: 'user-agents', desk }, ...bundled]
}

export function projectRoots(project: string): [Root, Root] {
  return [
    { path: join(project, '.dsh', 'skills'), shelf: 'project', source: 'project-dsh', project },
    { path: join(project, '.agents', 'skills'), shelf: 'project', source: 'project-agents', project },
  ]
}

export function customRoot(path: string): Root {
  return { path: withCapitalDrive(resolve(path)), shelf: 'user', source: 'custom' }
}

/** The folder of one session's state. The id is escaped, since a client of DSH may choose it. */
export function sessionFolder(desk: Desk, sessionId: string): string {
  const escaped = encodeURIComponent(sessionId).replace(/[.*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)
  return statePath(desk, 'sessions', escaped)
}

export function sessionRoot(desk: Desk, sessionId: string): Root {
  return { path: join(sessionFolder(desk, sessionId), 'skills'), shelf: 'session', source: 'session', sessionId }
}

/** The root of every session that has a shelf. */
export function sessionRoots(desk: Desk): Root[] {
  return listFolder(statePath(desk, 'sessions'), /^(?:[^%.]|%[0-9a-f]{2})+$/i)
    .filter((name) => existsSync(statePath(desk, 'sessions', name, 'skills')))
    .map((name) => sessionRoot(desk, decodeURIComponent(name)))
}

/** The project that DSH takes `cwd` to be in: the nearest folder with `.git`, else `cwd` itself. */
export function findProject(cwd: string): string {
  const start = withCapitalDrive(resolve(cwd))
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder
    if (folder === dirname(folder)) return start
  }
}

export interface Scope {
  /** Working folders. The roots of their projects are included. */
  cwds?: string[]
  /** Sessions whose shelves count, nearest first. */
  sessionIds?: string[]
}

/** The roots in a scope, in the order in which they win a name. */
export function listRoots(desk: Desk, { cwds = [], sessionIds = [] }: Scope = {}): Root[] {
  const user = userRoots(desk)
  const project = [...new Set(cwds.map(findProject))]
    .flatMap(projectRoots)
    // A project root may be the same folder as a user root, in the home folder or through a link.
    .filter((root) => !user.some(({ path }) => path === root.path || (existsSync(root.path) && isSameRealPath(path, root.path))))
    .map((root) => ({ ...root, desk }))
  return [...sessionIds.map((id) => sessionRoot(desk, id)), ...project, ...user]
}
