import { MAX_IMPORT_BYTES, MAX_IMPORT_FILES } from '../../../base/limits.ts'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { isClutter } from '../../../text/local-files.ts'

/** A file in a folder or an archive, listed but not yet read. */
export interface SourceFile {
  /** From the top of the source, `/`-separated. */
  path: string
  bytes: number
  executable: boolean
  /** Why the file cannot be copied. For example, it is a link that leaves the source. */
  fault?: string | undefined
  /** A local file or folder. It is never carried over, only named. */
  isLocal?: true
  /** Another repository, whose files are not in this one. */
  isSubmodule?: true
  /** The path that it really has in the source, if it was reached through a link. */
  linkedTo?: string | undefined
  /** Git's id for its content. */
  objectId?: string
  read(): Buffer
}

export interface TransferOptions {
  signal?: AbortSignal | undefined
  onProgress?: (done: number, total: number) => void
}

export interface SourceOptions extends TransferOptions {
  /** How long a server may stay silent. */
  timeoutSeconds?: number | undefined
  maxDownloadBytes?: number | undefined
}

/** Ignores case, as Windows and macOS do. */
export function isSkillFileName(name: string): boolean {
  return name.toLowerCase() === SKILL_FILE.toLowerCase()
}

/** Outside a skill, such a folder holds no skill that is meant. */
export function isSkipped(name: string): boolean {
  return isClutter(name) || /^(?:\.git|\.hg|\.svn|\.venv|node_modules|__pycache__)$/.test(name)
}

export function localFile(path: string): SourceFile {
  return { path, bytes: 0, executable: false, isLocal: true, read: () => Buffer.alloc(0) }
}

export function faultyFile(path: string, fault: string): SourceFile {
  const read = (): never => {
    throw new Error(fault)
  }
  return { path, bytes: 0, executable: false, fault, read }
}

/** `entries` also counts folders and clutter, so that they cannot make a listing take long. */
export function checkFileCount(source: string, files: number, entries: number): void {
  if (files > MAX_IMPORT_FILES || entries > 5 * MAX_IMPORT_FILES) {
    throw new Refusal('limit', t('{0} holds more than the limit of 10,000 files.', source))
  }
}

export function sizeOf(files: { bytes: number }[]): number {
  return files.reduce((sum, file) => sum + file.bytes, 0)
}

export function checkTotalSize(source: string, bytes: number): void {
  if (bytes > MAX_IMPORT_BYTES) throw new Refusal('limit', t('{0} holds more than the 100 MB limit for an import.', source))
}
