import { accessSync, constants, type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { t } from '../../../base/messages.ts'
import { messageOf } from '../../../base/refusal.ts'
import { SKILL_FILE, skillFileIn } from '../../../library/skills/locate.ts'
import { isLocalEntry } from '../../../library/skills/resources.ts'
import { isInside } from '../../../store/paths.ts'
import { isClutter, localPartOf } from '../../../text/local-files.ts'
import { faultOfEncoding } from './portable-names.ts'
import { checkFileCount, faultyFile, isSkillFileName, isSkipped, localFile, type SourceFile } from './source-file.ts'

/** A folder being listed. */
interface Folder {
  location: string
  entries: Dirent[]
  /** Its path in the source, ending in a slash; empty at the top. */
  prefix: string
  /** The folder that links must stay inside. */
  bound: string
  /** The real paths of this folder and its ancestors, to detect loops. */
  trail: string[]
  /** `skill` is a skill's own folder, and `resources` is a folder inside a skill. */
  role: 'skill' | 'resources' | 'other'
}

/** The files below a folder. A file that cannot be copied is included, with its `fault` set. */
export function* filesInFolder(source: string): Generator<SourceFile> {
  let files = 0
  let entries = 0

  function* visit(folder: Folder): Generator<SourceFile> {
    for (const entry of folder.entries) {
      checkFileCount(source, files, ++entries)
      if (folder.role === 'other' ? isSkipped(entry.name) : isClutter(entry.name)) continue
      const found =
        folder.role !== 'other' && isLocalEntry(folder.location, entry)
          ? localFile(folder.prefix + entry.name)
          : followOrExplain(folder, entry)
      if ('entries' in found) yield* visit(found)
      else {
        checkFileCount(source, ++files, entries)
        yield isSkillFileName(entry.name) && !found.fault ? withLinkNoted(top, join(folder.location, entry.name), found) : found
      }
    }
  }

  const top = realpathSync.native(source)
  yield* visit(enter(top, { prefix: '', bound: top, trail: [], role: 'other' }))
}

function withLinkNoted(top: string, location: string, file: SourceFile): SourceFile {
  const target = realpathSync.native(location)
  const path = relative(top, target).replaceAll(sep, '/')
  return isInside(top, target) && path !== file.path ? { ...file, linkedTo: path } : file
}

export function describeFile(location: string, path: string): SourceFile {
  const stats = statSync(location)
  if (!stats.isFile()) return faultyFile(path, t('{0} is not an ordinary file.', path))
  accessSync(location, constants.R_OK)
  return { path, bytes: stats.size, executable: (stats.mode & 0o100) !== 0, read: () => readFileSync(location) }
}

/** `trail` and `role` are those of the folder above. */
function enter(location: string, { prefix, bound, trail, role: above }: Omit<Folder, 'location' | 'entries'>): Folder {
  const entries = readdirSync(location, { withFileTypes: true })
  const hasSkillFile = entries.some((entry) => isSkillFileName(entry.name) && !entry.isDirectory())
  const role = above !== 'other' ? 'resources' : hasSkillFile ? 'skill' : 'other'
  return { location, entries, prefix, bound, trail: [...trail, location], role }
}

function followOrExplain(folder: Folder, entry: Dirent): SourceFile | Folder {
  const path = folder.prefix + entry.name
  try {
    return follow(folder, entry, path)
  } catch (error) {
    const fault = faultOfEncoding(path) ?? t('{0} cannot be read: {1}', path, messageOf(error))
    // A folder that cannot be listed may be a skill, so it must be reported.
    return faultyFile(entry.isDirectory() && folder.role === 'other' ? `${path}/${SKILL_FILE}` : path, fault)
  }
}

/**
 * Follows a link if it stays inside the source, or if its target is a skill (installers and dotfile managers make such links).
 * Any other link could expose a private file, so it is a fault.
 */
function follow(folder: Folder, entry: Dirent, path: string): SourceFile | Folder {
  const location = join(folder.location, entry.name)
  const prefix = `${path}/`
  if (!entry.isSymbolicLink()) return entry.isDirectory() ? enter(location, { ...folder, prefix }) : describeFile(location, path)

  const target = realpathSync.native(location)
  const isFolder = statSync(target).isDirectory()
  const staysInside = isInside(folder.bound, target)
  const isSkill = isFolder
    ? folder.role === 'other' && statSync(skillFileIn(target), { throwIfNoEntry: false })?.isFile()
    : target.endsWith('.md') && (folder.role === 'other' || (folder.role === 'skill' && isSkillFileName(entry.name)))
  if (!staysInside && !isSkill) return faultyFile(path, t('{0} is a link that leads outside the folder.', path))
  const inSource = relative(folder.bound, target).replaceAll(sep, '/')
  if (staysInside && folder.role !== 'other' && localPartOf(isFolder ? `${inSource}/` : inSource)) return localFile(path)
  if (!isFolder) return describeFile(target, path)
  if (folder.trail.includes(target)) return faultyFile(path, t('{0} is a link that loops.', path))
  return enter(target, { ...folder, prefix, bound: staysInside ? folder.bound : target })
}
