import { lstatSync, mkdirSync, readFileSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { t } from '../messages.ts'
import { Refusal } from '../refusal.ts'
import { readBlob } from '../state/blobs.ts'
import type { Desk } from '../state/desk.ts'
import { listFolder, unlessMissing, writeAtomically } from '../state/files.ts'
import { hashOf } from '../state/hash.ts'
import type { FileState } from './entry.ts'

/** What stands at `path` now. `digest` turns a file's content into its hash, and may store it on the way. */
export function readFileState(path: string, digest: (content: Buffer) => string = hashOf): FileState {
  const stats = unlessMissing(() => lstatSync(path))
  if (!stats) return null
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) }
  if (!stats.isFile()) throw new Refusal('invalid', t('{0} is not a plain file.', path))
  return { hash: digest(readFileSync(path)), mode: stats.mode & 0o777 }
}

export function hasSameContent(a: FileState, b: FileState): boolean {
  const contentOf = (state: FileState): string => (state === null ? '' : 'link' in state ? `link ${state.link}` : state.hash)
  return contentOf(a) === contentOf(b)
}

export function putFileState(desk: Desk, path: string, state: FileState): void {
  if (state && 'hash' in state) return writeAtomically(path, readBlob(desk, state.hash), { mode: state.mode })
  rmSync(path, { force: true })
  if (!state) return
  mkdirSync(dirname(path), { recursive: true })
  symlinkSync(state.link, path)
}

/** Removes `folder` and the folders in it, where they hold no file. */
export function pruneFolder(folder: string): void {
  if (!unlessMissing(() => lstatSync(folder))?.isDirectory()) return
  for (const name of listFolder(folder)) pruneFolder(join(folder, name))
  try {
    rmdirSync(folder)
  } catch {
    // It holds a file, or is not ours to remove: an empty folder does no harm.
  }
}
