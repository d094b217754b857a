import type { Dirent } from 'node:fs'
import { access, constants, opendir, readFile, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { SKILL_FILE } from '../library/locate.ts'
import { t } from '../messages.ts'
import { messageOf } from '../refusal.ts'
import { isInside } from '../state/paths.ts'
import { checkFileCount, isClutter, type SourceFile } from './source-file.ts'

/** A folder being listed. */
interface Place {
  folder: string
  prefix: string
  /** What links may not leave. */
  bound: string
  /** The real folders on the way here. */
  above: string[]
  inSkill: boolean
}

export async function describeFile(location: string, path: string): Promise<SourceFile> {
  const stats = await stat(location)
  const fault = stats.isFile() ? undefined : t('{0} is not an ordinary file.', path)
  return { path, bytes: stats.size, executable: (stats.mode & 0o100) !== 0, fault, read: () => readFile(location) }
}

function faulty(path: string, fault: string): SourceFile {
  return { path, bytes: 0, executable: false, fault, read: () => Promise.reject(new Error(fault)) }
}

function holdsSkill(folder: string): Promise<boolean> {
  return stat(join(folder, SKILL_FILE)).then(
    (stats) => stats.isFile(),
    () => false,
  )
}

/**
 * A link is followed where it stays inside, and where it is itself a skill, as installers and dotfile managers make them.
 * Any other could carry a private file along, and is a fault.
 */
async function follow({ folder, prefix, bound, above, inSkill }: Place, entry: Dirent): Promise<SourceFile | Place> {
  const path = prefix + entry.name
  const target = entry.isSymbolicLink() ? await realpath(join(folder, entry.name)) : join(folder, entry.name)
  const isFolder = (entry.isSymbolicLink() ? await stat(target) : entry).isDirectory()
  const staysInside = isInside(bound, target)
  if (!staysInside) {
    const isSkill = isFolder
      ? !inSkill && (await holdsSkill(target))
      : target.endsWith('.md') && (!inSkill || entry.name === SKILL_FILE)
    if (!isSkill) return faulty(path, t('{0} is a link that leads outside the folder.', path))
  }
  if (!isFolder) return describeFile(target, path)
  if (target === folder || above.includes(target)) return faulty(path, t('{0} is a link that loops.', path))
  await access(target, constants.R_OK)
  return { folder: target, prefix: `${path}/`, bound: staysInside ? bound : target, above: [...above, folder], inSkill }
}

export async function listFolderSource(source: string, signal?: AbortSignal): Promise<SourceFile[]> {
  const files: SourceFile[] = []
  let entries = 0

  async function visit(place: Place): Promise<void> {
    const inSkill = place.inSkill || (await holdsSkill(place.folder))
    for await (const entry of await opendir(place.folder)) {
      signal?.throwIfAborted()
      if (isClutter(entry.name)) continue
      const path = place.prefix + entry.name
      const found = await follow({ ...place, inSkill }, entry).catch((error: unknown) =>
        faulty(path, t('{0} cannot be read: {1}', path, messageOf(error))),
      )
      if ('folder' in found) await visit(found)
      else files.push(found)
      checkFileCount(source, files.length, ++entries)
    }
  }

  const top = await realpath(source)
  await visit({ folder: top, prefix: '', bound: top, above: [], inSkill: false })
  return files
}
