import { type Desk, expandFolder } from '../../store/desk.ts'
import type { Options } from '../options/options.ts'
import { customRoot, listRoots, type Root, type Scope, userRoot } from '../skills/roots.ts'

/** The roots that the option `dirs` names. */
export function rootsInDirs(desk: Desk, { dirs, catalogSource }: Options): Root[] {
  if (catalogSource === 'registry') return []
  const user = userRoot(desk)
  return dirs?.map(expandFolder).map((dir) => (dir === user.path ? user : { ...customRoot(dir), desk })) ?? [user]
}

/** Where the person's search and the drafter look for skills: DSH's own roots, then those in `dirs`. */
export function searchedRoots(desk: Desk, options: Options, scope: Scope): Root[] {
  const usual = listRoots(desk, scope)
  return [...usual, ...rootsInDirs(desk, options).filter(({ path }) => !usual.some((root) => root.path === path))]
}

/** The roots whose skills one session can load. */
export function rootsOfSession(desk: Desk, options: Options, sessionId: string, cwd: string | undefined): Root[] {
  return searchedRoots(desk, options, { cwds: cwd === undefined ? [] : [cwd], sessionIds: [sessionId] })
}
