import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { hashOf } from '../../base/hash.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { isLocalName, LOCAL_FOLDER_MARKERS } from '../../text/local-files.ts'
import { readBlob } from '../blobs.ts'
import type { Desk } from '../desk.ts'
import { removeFile, temporaryFileIn, unlessMissing, writeAtomically } from '../files.ts'
import type { FileState, JournalEntry, KeptFolder } from './entry.ts'

/** The current state of `path`. `digest` returns the hash of a file's content, and may also store the content. */
export function readFileState(path: string, digest: (content: Buffer) => string = hashOf): FileState {
  const stats = unlessMissing(() => lstatSync(path))
  if (!stats || (stats.isDirectory() && listFilesBelow(path).length === 0)) return null
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) }
  if (!stats.isFile()) throw new Refusal('invalid', t('{0} is not a plain file.', path))
  return { hash: digest(readFileSync(path)), mode: stats.mode & 0o777 }
}

export function listFilesBelow(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true, recursive: true })
  return entries.filter((entry) => !entry.isDirectory()).map(({ parentPath, name }) => join(parentPath, name))
}

export function hasSameContent(a: FileState, b: FileState): boolean {
  const contentOf = (state: FileState): string => (state === null ? '' : 'link' in state ? `link ${state.link}` : state.hash)
  return contentOf(a) === contentOf(b)
}

export function putFileState(desk: Desk, path: string, state: FileState): void {
  if (state && unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }))?.isDirectory()) prune(path)
  if (state && 'hash' in state) return writeAtomically(path, readBlob(desk, state.hash), { mode: state.mode, inBatch: true })
  if (!state) return removeFile(path)
  const temporary = temporaryFileIn(dirname(path), process.pid)
  mkdirSync(dirname(path), { recursive: true })
  removeFile(temporary)
  // Windows lets anyone make a junction, but a symbolic link takes a privilege. Other systems ignore the type.
  const canBeJunction = isAbsolute(state.link) && existsSync(state.link) && statSync(state.link).isDirectory()
  symlinkSync(state.link, temporary, canBeJunction ? 'junction' : undefined)
  renameSync(temporary, path)
}

/** The empty and private folders in `folder`, itself included. They matter: Git needs its empty `refs` folder, for example. */
export function listKeptFolders(folder: string, name = ''): KeptFolder[] {
  const entries = readdirSync(join(folder, name), { withFileTypes: true })
  if (entries.some((entry) => LOCAL_FOLDER_MARKERS.includes(entry.name))) return []
  const mode = lstatSync(join(folder, name)).mode & 0o777
  const below = entries
    .filter((entry) => entry.isDirectory() && !isLocalName(entry.name, 'folder'))
    .flatMap((entry) => listKeptFolders(folder, `${name}${entry.name}/`))
  return entries.length === 0 || (mode & 0o077) === 0 ? [{ name, mode }, ...below] : below
}

/** Removes empty folders and recreates the kept ones. Never throws, because only the files are essential. */
export function tidyFolders(folders: JournalEntry['folders']): void {
  for (const { path } of folders) ignoringErrors(() => prune(path))
  for (const { path, kept = [] } of folders) {
    ignoringErrors(() => {
      for (const { name, mode } of lstatSync(path).isDirectory() ? kept : []) {
        mkdirSync(join(path, name), { recursive: true })
        chmodSync(join(path, name), mode | 0o700)
      }
    })
  }
}

function prune(folder: string): void {
  if (!lstatSync(folder).isDirectory() || LOCAL_FOLDER_MARKERS.some((name) => existsSync(join(folder, name)))) return
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory() && !isLocalName(entry.name, 'folder')) ignoringErrors(() => prune(join(folder, entry.name)))
  rmdirSync(folder)
}

function ignoringErrors(work: () => void): void {
  try {
    work()
  } catch {
    // The folder is gone, is not empty, or is not writable.
  }
}
