// Reads the lock files of `npx skills`, which name the source of each skill that it installed. They are never written.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import * as z from 'zod/mini'
import { t } from '../../../base/messages.ts'
import { skillFileIn } from '../../../library/skills/locate.ts'
import { findProject, projectRoots } from '../../../library/skills/roots.ts'
import type { Desk } from '../../../store/desk.ts'
import { readIfPresent } from '../../../store/files.ts'

const Entry = z.object({
  source: z.string(),
  sourceType: z.nullish(z.string()),
  sourceUrl: z.nullish(z.string()),
  ref: z.nullish(z.string()),
  skillPath: z.nullish(z.string()),
  skillFolderHash: z.nullish(z.string()),
  computedHash: z.nullish(z.string()),
})
const Lock = z.object({ skills: z.record(z.string(), z.unknown()) })
const GIT_TYPES = ['github', 'gitlab', 'git']

export interface Installed {
  /** Its SKILL.md on a shelf. */
  path: string
  /** Its name in the source. */
  name: string
  /** A git address or a folder. Absent if it came from somewhere else, such as a package. */
  source: string | undefined
  isGit: boolean
  ref: string | undefined
  /** The path of its SKILL.md in the source. */
  file: string | undefined
  /** Git's id of its folder, or a hash of its files. */
  hash: string
}

export interface Locks {
  installed: Installed[]
  faults: { path: string; message: string }[]
}

export function readInstallerLocks(desk: Desk, cwds: string[], env: NodeJS.ProcessEnv = process.env): Locks {
  const userRoot = join(desk.agentsHome, 'skills')
  const places = [
    ...(env.XDG_STATE_HOME ? [{ file: join(env.XDG_STATE_HOME, 'skills', '.skill-lock.json'), root: userRoot }] : []),
    { file: join(desk.agentsHome, '.skill-lock.json'), root: userRoot },
    ...[...new Set(cwds.map(findProject))].map((project) => ({
      file: join(project, 'skills-lock.json'),
      root: projectRoots(project)[1].path,
    })),
  ]
  const locks: Locks = { installed: [], faults: [] }
  for (const { file, root } of places) {
    const skills = skillsIn(file)
    if (!skills)
      locks.faults.push({
        path: file,
        message: t('{0} is not a lock file of "npx skills" that can be read. It may hold a merge conflict.', file),
      })
    for (const [name, value] of Object.entries(skills ?? {})) {
      const entry = Entry.safeParse(value).data
      const path = skillFileIn(join(root, folderNameOf(name)))
      if (existsSync(path)) locks.installed.push(installedFrom(entry, name, path, dirname(file)))
    }
  }
  return locks
}

/** Empty if there is no such file, and `undefined` if it cannot be read. */
function skillsIn(file: string): Record<string, unknown> | undefined {
  try {
    const bytes = readIfPresent(file)
    return bytes ? Lock.safeParse(JSON.parse(new TextDecoder().decode(bytes))).data?.skills : {}
  } catch {
    return undefined
  }
}

function folderNameOf(name: string): string {
  return (
    name
      .toLowerCase()
      .replace(/[^a-z\d._]+/g, '-')
      .replace(/^[.-]+|[.-]+$/g, '') || 'unnamed-skill'
  )
}

function installedFrom(entry: z.infer<typeof Entry> | undefined, name: string, path: string, lockFolder: string): Installed {
  const [type, written] = [entry?.sourceType ?? 'github', entry?.sourceUrl ?? entry?.source ?? '']
  const isGit = GIT_TYPES.includes(type)
  return {
    path,
    name,
    source: isGit && written !== '' ? written : type === 'local' ? resolve(lockFolder, written) : undefined,
    isGit,
    ref: entry?.ref ?? undefined,
    file: entry?.skillPath?.replaceAll('\\', '/').replace(/^\.\//, ''),
    hash: entry?.skillFolderHash ?? entry?.computedHash ?? '',
  }
}

export interface HashedFile {
  path: string
  content: Buffer
}

/** The installer leaves these out of a skill. Its older releases also leave out READMEs and names that start with `_`. */
export function mayBeLeftOut(path: string): boolean {
  return /(?:^|\/)(?:metadata\.json$|README\.md$|[_.])/.test(path)
}

/** Whether a lock file's hash is that of these files. The installer has had two ways to make it. */
export function hasLockHash(files: HashedFile[], hash: string): boolean {
  const digest = (parts: (string | Buffer)[]): string =>
    parts.reduce((sum, part) => sum.update(part), createHash('sha256')).digest('hex')
  const older = files.toSorted((a, b) => a.path.localeCompare(b.path)).flatMap(({ path, content }) => [path, content])
  const newer = files
    .filter(({ path }) => !/(?:^|\/)metadata\.json$/.test(path))
    .sort((a, b) => Buffer.compare(Buffer.from(a.path), Buffer.from(b.path)))
    .flatMap(({ path, content }) => {
      const bytes = content.includes(0) ? content : Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
      return [`${path}\0${bytes.length}\0`, bytes]
    })
  return digest(newer) === hash || digest(older) === hash
}
