import {
  chmodSync,
  closeSync,
  cpSync,
  renameSync,
  fsyncSync,
  openSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import stubborn from 'stubborn-fs'
import { errnoOf } from '../base/refusal.ts'
import { isAlive } from './processes.ts'

export const PRIVATE_FILE = 0o600
export const PRIVATE_FOLDER = 0o700
const TEMPORARY_PREFIX = '.skill-desk-tmp-'

export interface WriteOptions {
  /** Permission bits. Without them the file gets the user's defaults. */
  mode?: number | undefined
  /** `false` skips the flush to disk. Use it for data that can be rebuilt. */
  durable?: boolean
  /** For one of many files: its folder is flushed only once, before the next durable write that is not in a batch. */
  inBatch?: boolean
}

/**
 * Replaces `path` in one step, and creates its folder. We do not use `atomically` or `write-file-atomic`: both take over the
 * host's signal handlers, and both treat a short write on a full disk as a success.
 */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { mode, durable = true, inBatch = false }: WriteOptions = {},
): void {
  if (durable && !inBatch) flushBatch()
  const temporary = temporaryFileIn(dirname(path), process.pid)
  mkdirSync(dirname(path), { recursive: true, mode: mode === PRIVATE_FILE ? PRIVATE_FOLDER : undefined })
  try {
    removeFile(temporary)
    writeFileSync(temporary, content, { mode, flush: durable, flag: 'wx' })
    if (mode !== undefined) chmodSync(temporary, mode)
    // Windows refuses a rename for as long as a scanner holds the old file open.
    stubborn.retry.renameSync({ timeout: process.platform === 'win32' ? 2000 : 0 })(temporary, path)
  } catch (error) {
    removeFile(temporary)
    throw error
  }
  if (durable) unflushedFolders.add(dirname(path))
  if (durable && !inBatch) flushBatch()
}

const unflushedFolders = new Set<string>()

export function flushBatch(): void {
  for (const folder of unflushedFolders) flushFolder(folder)
  unflushedFolders.clear()
}

/** Moves a file or a whole folder to a path that is free. To another disk, the copy is complete before the original goes. */
export function moveTree(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true })
  try {
    renameSync(from, to)
  } catch (error) {
    if (errnoOf(error) !== 'EXDEV') throw error
    const temporary = temporaryFileIn(dirname(to), process.pid)
    try {
      cpSync(from, temporary, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true })
      renameSync(temporary, to)
    } finally {
      removeTree(temporary)
    }
    removeTree(from)
  }
  unflushedFolders.add(dirname(to))
}

/** Unlike `existsSync`, this is also true for a link that leads nowhere. */
export function isPresent(path: string): boolean {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined
}

/** A rename survives a power cut only after its folder is flushed to disk. */
function flushFolder(folder: string): void {
  try {
    const handle = openSync(folder, 'r')
    try {
      fsyncSync(handle)
    } finally {
      closeSync(handle)
    }
  } catch {
    // Windows and some network drives cannot flush a folder. The file is still written.
  }
}

export function temporaryFileIn(folder: string, pid: number): string {
  return join(folder, `${TEMPORARY_PREFIX}${pid}`)
}

/** Runs a file operation. Returns `undefined` if the path does not exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation()
  } catch (error) {
    if (errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** Avoids `rmSync`: on Windows with Node 23 to 24.13.0 it silently skips non-ASCII paths (nodejs/node#61067). */
export function removeFile(path: string): void {
  unlessMissing(() => unlinkSync(path))
}

/** Removes a file, or a folder with all that is in it. It follows no link. */
export function removeTree(path: string): void {
  if (!unlessMissing(() => lstatSync(path))?.isDirectory()) return removeFile(path)
  for (const name of unlessMissing(() => readdirSync(path)) ?? []) removeTree(join(path, name))
  unlessMissing(() => rmdirSync(path))
}

export function isLink(path: string): boolean {
  return unlessMissing(() => lstatSync(path))?.isSymbolicLink() ?? false
}

export function readIfPresent(path: string): Buffer | undefined {
  return unlessMissing(() => readFileSync(path))
}

/**
 * The sorted names in a folder, without our temporary files. A missing folder counts as empty. For a state folder, pass the
 * `pattern` of the expected names, because file managers and sync tools add their own files.
 */
export function listFolder(folder: string, pattern = /^/): string[] {
  return (unlessMissing(() => readdirSync(folder)) ?? [])
    .filter((name) => pattern.test(name) && !name.startsWith(TEMPORARY_PREFIX))
    .sort()
}

/** Removes the half-written files that dead processes left below `folder`. */
export function removeAbandonedWrites(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) unlessMissing(() => removeAbandonedWrites(path))
    else if (entry.name.startsWith(TEMPORARY_PREFIX) && !isAlive(Number(entry.name.slice(TEMPORARY_PREFIX.length))))
      removeFile(path)
  }
}

/** A value that changes when an entry is added to or removed from the folder. `undefined` if the folder is missing. */
export function folderStamp(folder: string): bigint | undefined {
  return unlessMissing(() => statSync(folder, { bigint: true, throwIfNoEntry: false }))?.ctimeNs
}
