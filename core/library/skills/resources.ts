import { basename, join } from 'node:path'
import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs'
import { MAX_IMPORT_BYTES, MAX_IMPORT_FILES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { unlessMissing } from '../../store/files.ts'
import { isClutter, isLocalName, LOCAL_FOLDER_MARKERS } from '../../text/local-files.ts'
import { SKILL_FILE } from './locate.ts'
/** What stands beside a SKILL.md, as sorted `/`-separated paths. Links are not followed. */
export interface SkillFolder {
  /** The files and links that belong to the skill's version. */
  resources: string[]
  /** The local files. A local folder is listed as one path. */
  localFiles: string[]
}

export function listSkillFolder(folder: string | undefined): SkillFolder {
  const found: SkillFolder = { resources: [], localFiles: [] }
  const visit = (base: string, prefix: string): void => {
    for (const entry of unlessMissing(() => readdirSync(join(base, prefix), { withFileTypes: true })) ?? []) {
      const path = prefix + entry.name
      if (isLocalEntry(join(base, prefix), entry)) found.localFiles.push(path)
      else if (entry.isDirectory()) visit(base, `${path}/`)
      else if (entry.isFile() && isTooLargeToKeep(join(base, path))) found.localFiles.push(path)
      else if (path !== SKILL_FILE && (entry.isFile() || entry.isSymbolicLink())) found.resources.push(path)
      if (found.resources.length > MAX_IMPORT_FILES)
        throw new Refusal('limit', t('{0} holds more than the limit of 10,000 files.', base))
    }
  }
  if (folder !== undefined) visit(folder, '')
  return { resources: found.resources.sort(), localFiles: found.localFiles.sort() }
}

export function listResources(folder: string | undefined): string[] {
  return listSkillFolder(folder).resources
}

/** The absolute paths of the local files that a person would want to hear of. */
export function namedLocalFiles(folder: string | undefined): string[] {
  return listSkillFolder(folder).localFiles.flatMap((path) => (isClutter(basename(path)) ? [] : join(folder!, path)))
}

export function isLocalEntry(folder: string, entry: Dirent): boolean {
  if (!entry.isDirectory()) return isLocalName(entry.name, 'file')
  return isLocalName(entry.name, 'folder') || LOCAL_FOLDER_MARKERS.some((name) => existsSync(join(folder, entry.name, name)))
}

function isTooLargeToKeep(file: string): boolean {
  return (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_IMPORT_BYTES
}
