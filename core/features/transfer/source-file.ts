import { MAX_IMPORT_BYTES, MAX_IMPORT_FILES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { SKILL_FILE } from '../../library/skills/locate.ts'

/** A file in a folder or an archive, listed but not yet read. */
export interface SourceFile {
  /** From the top of the source, `/`-separated. */
  path: string
  bytes: number
  executable: boolean
  /** Why the file cannot be copied. For example, it is a link that leaves the source. */
  fault?: string | undefined
  read(): Buffer
}

export interface TransferOptions {
  signal?: AbortSignal | undefined
  onProgress?: (done: number, total: number) => void
}

/** Files that tools and systems leave, including our temporary files. `.system` holds another agent's built-in skills. */
const CLUTTER =
  /^(?:\.git|\.hg|\.svn|\.system|\.venv|node_modules|__pycache__|__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\.skill-desk-tmp-.*)$/

/** Ignores case, as Windows and macOS do. */
export function isSkillFileName(name: string): boolean {
  return name.toLowerCase() === SKILL_FILE.toLowerCase()
}

export function isClutter(name: string): boolean {
  return CLUTTER.test(name)
}

/** `entries` also counts folders and clutter, so that they cannot make a listing take long. */
export function checkFileCount(source: string, files: number, entries: number): void {
  if (files > MAX_IMPORT_FILES || entries > 5 * MAX_IMPORT_FILES) {
    throw new Refusal('limit', t('{0} holds more than the limit of 10,000 files.', source))
  }
}

export function checkTotalSize(source: string, bytes: number): void {
  if (bytes > MAX_IMPORT_BYTES) throw new Refusal('limit', t('{0} holds more than the 100 MB limit for an import.', source))
}
