import { isUtf8 } from 'node:buffer'
import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import type { Desk } from '../../../store/desk.ts'
import { readIfPresent, removeFile, unlessMissing, writeAtomically } from '../../../store/files.ts'
import { BOM } from '../../../text/front-matter/front-matter.ts'
import { PATCH_FILE } from './names.ts'
import { parsePatchList, type PatchList } from './patch-list.ts'

/** The text used for a missing file. A file that is edited back to exactly this text is deleted. */
const NEW_FILE = '[]\n# DSH applies the patches in this file to every profile.\n'

export function homePatchPath(desk: Desk): string {
  return join(desk.dshHome, PATCH_FILE)
}

export function readPatchFile(path: string): string {
  const bytes = readIfPresent(path)
  if (bytes && !isUtf8(bytes)) throw new Refusal('invalid', t('{0} is not UTF-8 text. Save it as UTF-8 and try again.', path))
  return bytes ? new TextDecoder().decode(bytes) : NEW_FILE
}

/** Refuses a file that DSH could not read. */
export function readPatchList(path: string): PatchList {
  return parsePatchList(readPatchFile(path), path)
}

/** Writes through a link, and keeps the file's mode and byte-order mark. */
export function writePatchFile(path: string, text: string): void {
  const target = unlessMissing(() => realpathSync(path))
  if (target === undefined) return writeAtomically(path, text)
  if (text === NEW_FILE && !lstatSync(path).isSymbolicLink()) return removeFile(path)
  const mark = readFileSync(target, 'utf8').startsWith(BOM) ? BOM : ''
  writeAtomically(target, mark + text, { mode: statSync(target).mode & 0o777 })
}
