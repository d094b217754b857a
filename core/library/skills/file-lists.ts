import { isUtf8 } from 'node:buffer'
import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import * as z from 'zod/mini'
// A version of a skill is the text of its SKILL.md and a file list. The list names every other file by the hash of its content.
// Contents and lists are stored as blobs, so a file is stored once however many versions have it.
import { hashOf } from '../../base/hash.ts'
import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { type BlobOptions, hasBlob, readBlob, storeBlob } from '../../store/blobs.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { type FileState, PresentFile } from '../../store/journal/entry.ts'
import { hasSameContent } from '../../store/journal/file-state.ts'
import { isInside } from '../../store/paths.ts'
import { decodeState, encodeState } from '../../store/state-file.ts'
import { listResources } from './resources.ts'

/** A file or link of a version. */
export interface VersionFile {
  state: NonNullable<FileState>
  /** Where it is on disk. Without this and `text`, its content is a stored blob. */
  location?: string | undefined
  /** Content that exists only in memory so far, such as the result of a merge. */
  text?: string | undefined
}

/** By `/`-separated path. SKILL.md and local files are not in it. */
export type VersionFiles = Map<string, VersionFile>

const StoredList = z.strictObject({ files: z.array(z.tuple([z.string(), PresentFile])) })

/** File times are coarse, so a file this new could change again and keep its times. */
const UNSETTLED_MS = 20
const MAX_REMEMBERED_HASHES = 50_000
const knownHashes = new Map<string, { stamp: string; hash: string }>()

/** The files that are in a skill's folder now. A flat skill has none. */
export function readFileList(folder: string | undefined): VersionFiles {
  return new Map(listResources(folder).map((path) => [path, readVersionFile(folder!, path)]))
}

export function readVersionFile(folder: string, path: string): VersionFile {
  const location = join(folder, path)
  const stats = lstatSync(location, { throwIfNoEntry: false })
  if (!stats) throw new Refusal('invalid', t('{0} cannot be copied: it has gone, or its name is not UTF-8.', location))
  if (stats.isSymbolicLink()) return { state: { link: portableLink(folder, path, readlinkSync(location)) } }
  const stamp = `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`
  const known = knownHashes.get(location)
  const hash = known?.stamp === stamp ? known.hash : hashOf(readFileSync(location))
  if (knownHashes.size >= MAX_REMEMBERED_HASHES) knownHashes.clear()
  if (Date.now() - stats.ctimeMs > UNSETTLED_MS) knownHashes.set(location, { stamp, hash })
  return { state: { hash, mode: stats.mode & 0o777 }, location }
}

/** Makes a link survive a move of its folder: relative if the target is inside the folder, and absolute otherwise. */
function portableLink(folder: string, path: string, link: string): string {
  const leadsTo = resolve(realpathSync(folder), dirname(path), link)
  const base = [realpathSync(folder), folder].find((each) => isInside(each, leadsTo))
  return base === undefined ? leadsTo : relative(join(base, dirname(path)), leadsTo) || '.'
}

export function fileWithText(text: string, like: VersionFile | undefined): VersionFile {
  return { state: { hash: hashOf(text), mode: modeOf(like) }, text }
}

/** The content of a link is the path that it leads to. */
export function contentOf(desk: Desk, { state, location, text }: VersionFile): Buffer {
  if ('link' in state) return Buffer.from(state.link)
  if (text !== undefined) return Buffer.from(text)
  return location === undefined ? readBlob(desk, state.hash) : readFileSync(location)
}

export function sizeOf(desk: Desk, file: VersionFile): number {
  if ('link' in file.state || file.text !== undefined) return contentOf(desk, file).length
  return statSync(file.location ?? statePath(desk, 'blobs', file.state.hash)).size
}

/** The text of a file that can be shown and merged as text. */
export function textOf(desk: Desk, file: VersionFile): string | undefined {
  const content = nonBinaryContentOf(desk, file)
  return content && isUtf8(content) ? content.toString() : undefined
}

/** Like `textOf`, but also for text in another encoding, whose odd bytes are replaced. It is for reading, never for writing. */
export function readableTextOf(desk: Desk, file: VersionFile): string | undefined {
  return nonBinaryContentOf(desk, file)?.toString()
}

function nonBinaryContentOf(desk: Desk, file: VersionFile): Buffer | undefined {
  const content = 'link' in file.state || sizeOf(desk, file) > MAX_SKILL_BYTES ? undefined : contentOf(desk, file)
  return content?.includes(0) ? undefined : content
}

export function modeOf(file: VersionFile | undefined): number | undefined {
  return file && 'hash' in file.state ? file.state.mode : undefined
}

export function isExecutable(file: VersionFile | undefined): boolean {
  return ((modeOf(file) ?? 0) & 0o100) !== 0
}

export function isSameContent(a: VersionFile | undefined, b: VersionFile | undefined): boolean {
  return hasSameContent(a?.state ?? null, b?.state ?? null)
}

/** As in git, the only permission that counts is whether the file is executable. */
export function isSameFile(a: VersionFile | undefined, b: VersionFile | undefined): boolean {
  return isSameContent(a, b) && isExecutable(a) === isExecutable(b)
}

/** The sorted paths at which two lists differ. */
export function differingPaths(a: VersionFiles, b: VersionFiles): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => !isSameFile(a.get(path), b.get(path))).sort()
}

/** Stores a file's content as a blob, unless it is stored already. */
export function storeFile(desk: Desk, file: VersionFile, options?: BlobOptions): void {
  const { state, location } = file
  if ('link' in state || hasBlob(desk, state.hash, sizeOf(desk, file))) return
  if (storeBlob(desk, contentOf(desk, file), options) !== state.hash)
    throw new Refusal('changed', t('{0} changed just now. Nothing was overwritten.', location ?? ''))
}

/** Stores the list with all its files, and returns its hash. */
export function storeFileList(desk: Desk, list: VersionFiles, options?: BlobOptions): string {
  for (const file of list.values()) if (file.location ?? file.text !== undefined) storeFile(desk, file, options)
  return storeBlob(desk, encodeFileList(desk, list), options)
}

export function hashOfFileList(desk: Desk, list: VersionFiles): string {
  return hashOf(encodeFileList(desk, list))
}

function encodeFileList(desk: Desk, list: VersionFiles): string {
  return encodeState(desk, { files: [...list.keys()].sort().map((path) => [path, list.get(path)!.state]) }, 0)
}

export function loadFileList(desk: Desk, hash: string): VersionFiles {
  const stored = decodeState(desk, readBlob(desk, hash).toString(), StoredList, hash)
  if (!stored) throw new Refusal('damaged', t('The stored version {0} is missing or damaged.', hash.slice(0, 12)))
  return new Map(stored.files.map(([path, state]) => [path, { state }]))
}
