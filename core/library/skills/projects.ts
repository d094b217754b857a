import { isDeepStrictEqual } from 'node:util'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import * as z from 'zod/mini'
import { hashOf } from '../../base/hash.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { readIfPresent, unlessMissing } from '../../store/files.ts'
import { checkFormat } from '../../store/format.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isSameRealPath, withCapitalDrive } from '../../store/paths.ts'
import { AbsolutePath, readState, writeState } from '../../store/state-file.ts'
import { rootContaining } from './locate.ts'
import { findProject, projectRoots } from './roots.ts'
// A project is the same project in every git worktree, and after its folder is renamed. It is recognised by the inode of its
// `.git` folder, which the agent cannot forge as it could an id in a file.

const Folder = z.strictObject({ path: AbsolutePath })
const KnownProject = z.strictObject({
  stamp: z.string(),
  /** What its skills' records are filed under. It is the path at which the project was first seen. */
  key: z.string(),
  /** Where its main worktree was last seen. */
  main: Folder,
  /** Every folder in which it has been seen. */
  seen: z.array(Folder),
})
type KnownProject = z.infer<typeof KnownProject>
const KnownProjects = z.strictObject({ projects: z.array(KnownProject) })

interface Checkout {
  stamp: string
  main: string
}

/** Equal for two folders if they are the same project. */
export function projectKeyOf(desk: Desk, project: string): string {
  const checkout = readCheckout(project)
  const projects = readProjects(desk)
  if (!checkout) return lastSeenIn(projects, project)?.key ?? project
  return findKnown(projects, checkout)?.key ?? newKey(projects, checkout)
}

/** Where a path in a project is now, if the project's folder was renamed or its worktree removed. Other paths stay as they are. */
export function followProject(desk: Desk, path: string): string {
  const project = rootContaining(desk, path)?.project
  if (project === undefined || existsSync(project)) return path
  const known = lastSeenIn(readProjects(desk), project)
  return known && existsSync(known.main.path) ? join(known.main.path, relative(project, path)) : path
}

/** The same file as `path`, in whichever of `projects` is the same project as the one that holds it. */
export function inSameProject(desk: Desk, path: string, projects: string[]): string | undefined {
  const own = rootContaining(desk, path)?.project
  if (own === undefined) return undefined
  const same = projects.includes(own) ? own : projects.find((other) => projectKeyOf(desk, other) === projectKeyOf(desk, own))
  return same && join(same, relative(own, path))
}

/** Remembers where the projects of these working folders are, so that they are recognised after a rename. */
export async function noteProjects(desk: Desk, cwds: string[]): Promise<void> {
  const hasSkills = (project: string): boolean => projectRoots(project).some(({ path }) => existsSync(path))
  const fresh = cwds.map(findProject).filter((project) => hasSkills(project) && withProject(readProjects(desk), project))
  if (fresh.length === 0 || !checkFormat(desk)) return
  // The caller only wants to read, which must work on a full or read-only disk too.
  await transact(desk, () => fresh.forEach((project) => noteProject(desk, project))).catch(() => undefined)
}

/** Call inside `transact`. */
export function noteProject(desk: Desk, project: string): void {
  const projects = withProject(readProjects(desk), project)
  if (projects) writeState(desk, statePath(desk, 'projects.json'), { projects })
}

/** The list with the project's present folder in it, or `undefined` if the list already has it. */
function withProject(projects: KnownProject[], project: string): KnownProject[] | undefined {
  const checkout = readCheckout(project)
  if (!checkout) return undefined
  const known = findKnown(projects, checkout)
  const seen = [...new Set([...(known?.seen ?? []).map(({ path }) => path), checkout.main, project])].map((path) => ({ path }))
  const noted = { stamp: checkout.stamp, key: known?.key ?? newKey(projects, checkout), main: { path: checkout.main }, seen }
  return isDeepStrictEqual(noted, known) ? undefined : [...projects.filter((each) => each !== known), noted]
}

/** A project that was cloned again, or restored from a backup, has a new inode at its old path. */
function findKnown(projects: KnownProject[], { stamp, main }: Checkout): KnownProject | undefined {
  return projects.find((known) => known.stamp === stamp) ?? projects.find((known) => known.main.path === main)
}

function lastSeenIn(projects: KnownProject[], folder: string): KnownProject | undefined {
  return projects.findLast(({ seen }) => seen.some(({ path }) => path === folder))
}

/** A new project in the old folder of one that was renamed must not get that project's records. */
function newKey(projects: KnownProject[], { stamp, main }: Checkout): string {
  return projects.some(({ key }) => key === main) ? `${main}@${hashOf(stamp).slice(0, 8)}` : main
}

function readProjects(desk: Desk): KnownProject[] {
  return readState(desk, statePath(desk, 'projects.json'), KnownProjects)?.projects ?? []
}

/** `undefined` if the folder is gone. A folder that is not a git repository is recognised by its own inode. */
function readCheckout(project: string): Checkout | undefined {
  const shared = sharedGitFolderOf(project)
  const main = shared === undefined ? project : basename(shared) === '.git' ? dirname(shared) : shared
  const stats = [shared ?? join(project, '.git'), project]
    .map((path) => unlessMissing(() => statSync(path, { bigint: true, throwIfNoEntry: false })))
    .find((each) => each?.isDirectory())
  return stats && { stamp: `${stats.ino}:${stats.birthtimeNs}`, main }
}

/** For a linked worktree, the git folder of its main worktree. See gitrepository-layout(5). */
function sharedGitFolderOf(project: string): string | undefined {
  const pathIn = (folder: string, file: string): string =>
    resolve(
      folder,
      readFileSync(join(folder, file), 'utf8')
        .replace(/^gitdir: /, '')
        .trim(),
    )
  try {
    if (!statSync(join(project, '.git'), { throwIfNoEntry: false })?.isFile()) return undefined
    const own = pathIn(project, '.git')
    const shared = pathIn(own, 'commondir')
    // Anyone can write a `.git` file, so the repository must name this worktree too.
    const isNamed = isSameRealPath(dirname(pathIn(own, 'gitdir')), project) && isSameRealPath(dirname(dirname(own)), shared)
    return isNamed ? withCapitalDrive(shared) : undefined
  } catch {
    return undefined // A submodule has no `commondir`, and a worktree may have lost its repository.
  }
}

/** Whether another worktree of the same repository has the file at `path` too. */
export function isInOtherWorktree(desk: Desk, path: string): boolean {
  const project = rootContaining(desk, path)?.project
  const main = project && readCheckout(project)?.main
  if (project === undefined || main === undefined) return false
  const registered = join(main, '.git', 'worktrees')
  const linked = (unlessMissing(() => readdirSync(registered)) ?? []).flatMap((name) => {
    const gitFile = readIfPresent(join(registered, name, 'gitdir'))
      ?.toString()
      .trim()
    return gitFile ? dirname(resolve(registered, name, gitFile)) : []
  })
  return [main, ...linked].some((other) => !isSameRealPath(other, project) && existsSync(join(other, relative(project, path))))
}
