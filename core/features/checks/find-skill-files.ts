import { type Dirent, realpathSync, statSync } from 'node:fs'
import { dirname, sep } from 'node:path'
import { t } from '../../base/messages.ts'
import { errnoOf, Refusal } from '../../base/refusal.ts'
import { type Disk, readSmallText, SKIPPED_FOLDERS } from '../../library/references/disk.ts'
import { rootContaining, SKILL_FILE } from '../../library/skills/locate.ts'
import type { Root } from '../../library/skills/roots.ts'
import type { Desk } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { isInside } from '../../store/paths.ts'
import { isOnShelf, locationOf, locationOfNamedFile, type SkillLocation } from './location.ts'

export interface PathsToCheck {
  /** Absolute paths of files and folders. */
  paths: string[]
  /** True if no person named the paths. A path that is missing or is not a skill is then skipped. */
  isScan?: boolean
}

/** A link that leads back to itself. */
export interface Loop {
  loop: string
}

/** Deep enough to find the skills in a linked `.dsh`, and shallow enough that a link to `/` costs little. */
const DEPTH_BEHIND_A_LINK = 2
const HAS_SKILL_KEYS = /^\s*---[^]{0,4096}?\n(?:name|description)[ \t]*:/
const DECLARED_NAME = /^name[ \t]*[:：][ \t]*["']?([\w-]+)/m
const DOCUMENT_NAME = /^[A-Z][A-Z\d_.-]+(?:\.[\w-]+)?\.md$/
const PROJECT_FILES = ['.git', 'package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod']

/** Keeps one location per real file. Prefers the first that DSH reads in a root, then a path without links. */
export function uniqueByRealPath(found: (SkillLocation | Loop)[]): (SkillLocation | Loop)[] {
  const rank = (location: SkillLocation): number => (isOnShelf(location) ? 2 : Number(location.path === location.realPath))
  const best = new Map<string, SkillLocation | Loop>()
  for (const each of found) {
    const key = 'loop' in each ? each.loop : (each.realPath ?? each.path)
    const rival = best.get(key)
    if (!rival || ('path' in each && 'path' in rival && rank(each) > rank(rival))) best.set(key, each)
  }
  return [...best.values()]
}

/** Finds the files at or below the paths that are meant as skills, including files in places that DSH does not read. */
export function* findSkillFiles(desk: Desk, disk: Disk, { paths, isScan }: PathsToCheck): Generator<SkillLocation | Loop> {
  for (const path of new Set(paths)) {
    try {
      const stats = unlessMissing(() => statSync(path))
      const location = stats?.isFile() ? (isScan ? locationOf : locationOfNamedFile)(desk, path) : undefined
      if (stats?.isDirectory()) yield* findBelow(desk, disk, path)
      else if (location) yield location
      else if (!isScan) throw new Refusal('not-found', t('There is no file or folder at {0}.', path))
    } catch (error) {
      if (errnoOf(error) !== 'ELOOP') throw error
      yield { loop: path }
    }
  }
}

function* findBelow(desk: Desk, disk: Disk, top: string): Generator<SkillLocation | Loop> {
  function* walk(
    folder: string,
    realFolder: string,
    inherited: Root | undefined,
    depthLeft: number,
  ): Generator<SkillLocation | Loop> {
    const mayBeRoot = folder === top || folder.endsWith(`${sep}skills`) || folder === desk.bundledRoot
    const root = inherited ?? (mayBeRoot ? rootContaining(desk, folder) : undefined)
    const listing = disk.list(folder)
    // A skill's folder holds only its resources. A deeper SKILL.md is an example or a template.
    const isSkill = root !== undefined && folder !== root.path && listing.has(SKILL_FILE)
    for (const entry of isSkill ? [listing.get(SKILL_FILE)!] : listing.values()) {
      const path = folder.endsWith(sep) ? folder + entry.name : folder + sep + entry.name
      const kind = kindOf(entry, folder, path)
      if (kind === 'loop' && isOpenedByDsh(entry.name, folder, root)) yield { loop: path }
      const location = kind === 'file' ? locationIfSkill(entry.name, path, folder, root) : undefined
      const realPath = (): string => (entry.isSymbolicLink() ? realpathSync(path) : realFolder + sep + entry.name)
      if (location) yield { ...location, realPath: realPath() }
      const isSkipped =
        (SKIPPED_FOLDERS.includes(entry.name) && folder !== root?.path) ||
        path === desk.stateDir ||
        (entry.name === '.system' && root?.source === 'user-dsh')
      if (kind !== 'folder' || isSkipped || depthLeft === 0) continue
      yield* walk(path, realPath(), root, Math.min(depthLeft - 1, entry.isSymbolicLink() ? DEPTH_BEHIND_A_LINK : Infinity))
    }
  }

  /** DSH opens what is directly in a root, and the SKILL.md one folder down. Outside its roots, `top` may become one. */
  function isOpenedByDsh(name: string, folder: string, root: Root | undefined): boolean {
    if (root) return folder === root.path || (name === SKILL_FILE && dirname(folder) === root.path)
    return name === SKILL_FILE || (folder === top && !disk.list(top).has(SKILL_FILE))
  }

  function locationIfSkill(name: string, path: string, folder: string, root: Root | undefined): SkillLocation | undefined {
    if (name === SKILL_FILE || folder === root?.path) return locationOf(desk, path, root)
    if (disk.list(folder).has(SKILL_FILE)) return undefined
    if (root || name.toLowerCase() === SKILL_FILE.toLowerCase()) return locationOf(desk, path, root)
    return folder === top && name.endsWith('.md') && isFlatSkill(name, path) ? locationOfNamedFile(desk, path) : undefined
  }

  /** A named folder may be a custom root. In a project, documents have front matter too, so `name` must match the file name. */
  function isFlatSkill(name: string, path: string): boolean {
    const text = DOCUMENT_NAME.test(name) ? '' : (readSmallText(path) ?? '')
    if (!HAS_SKILL_KEYS.test(text)) return false
    const isProject = PROJECT_FILES.some((file) => disk.list(top).has(file))
    return !isProject || `${DECLARED_NAME.exec(text)?.[1]}.md` === name
  }

  yield* walk(top, realpathSync(top), undefined, Infinity)
}

function kindOf(entry: Dirent, folder: string, path: string): 'file' | 'folder' | 'loop' | undefined {
  try {
    const target = entry.isSymbolicLink() ? statSync(path) : entry
    if (!target.isDirectory()) return target.isFile() ? 'file' : undefined
    return entry.isSymbolicLink() && isInside(realpathSync(path), realpathSync(folder)) ? undefined : 'folder'
  } catch (error) {
    // DSH skips a broken link.
    return errnoOf(error) === 'ELOOP' ? 'loop' : undefined
  }
}
