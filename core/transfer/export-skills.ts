import { isUtf8 } from 'node:buffer'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import yazl from 'yazl'
import { SKILL_FILE } from '../library/locate.ts'
import type { Skill } from '../library/skill.ts'
import { MAX_SKILL_BYTES } from '../limits.ts'
import { t } from '../messages.ts'
import { messageOf, Refusal } from '../refusal.ts'
import { findSecrets } from '../secrets/find.ts'
import { folderNameFor } from '../shelves/placement.ts'
import { writeAtomically } from '../state/files.ts'
import { isPortablePath } from '../state/paths.ts'
import { describeFile, listFolderSource } from './folder-source.ts'
import type { SourceFile, TransferOptions } from './source-file.ts'

export interface Exported {
  /** Each skill's folder in the archive. */
  skills: string[]
  files: number
  leftOut: { path: string; message: string }[]
  /** Files in the archive that seem to hold a secret. */
  withSecrets: string[]
}

export interface ExportOptions extends TransferOptions {
  overwrite?: boolean
}

/** A skill's scripts keep their own keys in these. */
const PRIVATE_FILE_NAME = /(?:^|\/)\.env(?:\.(?!example$|sample$|template$)[\w.]+)?$/

function reasonToLeaveOut({ path, fault }: SourceFile): string | undefined {
  if (PRIVATE_FILE_NAME.test(path)) return t('{0} is a file of private settings.', path)
  return fault ?? (isPortablePath(path) ? undefined : t('{0} is a file name that Windows reserves or does not allow.', path))
}

/** Writes the skills to a zip, one folder each, which `importFrom` and other agents read. Approvals and history stay behind. */
export async function exportTo(
  archive: string,
  skills: Skill[],
  { overwrite, signal, onProgress }: ExportOptions = {},
): Promise<Exported> {
  if (skills.length === 0) throw new Refusal('not-found', t('There is no skill to export.'))
  if (!overwrite && existsSync(archive)) throw new Refusal('name-taken', t('{0} already exists.', archive))
  const zip = new yazl.ZipFile()
  const content = buffer(zip.outputStream)
  const folders = new Set<string>()
  const exported: Exported = { skills: [], files: 0, leftOut: [], withSecrets: [] }
  for (const skill of skills) {
    signal?.throwIfAborted()
    onProgress?.(folders.size, skills.length)
    let folder = folderNameFor(skill.name)
    for (let count = 2; folders.has(folder); count++) folder = `${folderNameFor(skill.name)}-${count}`
    folders.add(folder)
    for (const file of skill.folder
      ? await listFolderSource(skill.folder, signal)
      : [await describeFile(skill.path, SKILL_FILE)]) {
      const path = `${folder}/${file.path}`
      const message = reasonToLeaveOut(file)
      if (message) {
        exported.leftOut.push({ path, message })
        continue
      }
      const bytes = await file.read()
      if (bytes.length <= MAX_SKILL_BYTES && isUtf8(bytes) && findSecrets(bytes.toString()).length > 0)
        exported.withSecrets.push(path)
      zip.addBuffer(bytes, path, { mode: file.executable ? 0o100755 : 0o100644 })
      // Unless it is waited for, yazl holds a compressor for every file at once.
      await once(zip.outputStream, 'data')
      exported.files++
    }
  }
  zip.end()
  const bytes = await content
  try {
    writeAtomically(archive, bytes)
  } catch (error) {
    throw new Refusal('write-failed', t('Nothing was changed: {0}', messageOf(error)), { cause: error })
  }
  return { ...exported, skills: [...folders] }
}
