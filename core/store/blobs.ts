import { statSync } from 'node:fs'
import { hashOf } from '../base/hash.ts'
import { t } from '../base/messages.ts'
import { Refusal } from '../base/refusal.ts'
import { type Desk, statePath } from './desk.ts'
import { PRIVATE_FILE, readIfPresent, writeAtomically, type WriteOptions } from './files.ts'

/** Keeps content under its hash. Call it under the lock: Purge erases blobs that no state file names. */
export function storeBlob(desk: Desk, content: string | Uint8Array, { durable = true }: BlobOptions = {}): string {
  const hash = hashOf(content)
  if (!findBlob(desk, hash))
    writeAtomically(statePath(desk, 'blobs', hash), content, { mode: PRIVATE_FILE, durable, inBatch: true })
  return hash
}

/** The content, unless it is missing or no longer matches its hash. */
export function findBlob(desk: Desk, hash: string): Buffer | undefined {
  const content = readIfPresent(statePath(desk, 'blobs', hash))
  return content && hashOf(content) === hash ? content : undefined
}

export function readBlob(desk: Desk, hash: string): Buffer {
  const content = findBlob(desk, hash)
  if (!content) throw new Refusal('damaged', t('The stored version {0} is missing or damaged.', hash.slice(0, 12)))
  return content
}

export type BlobOptions = Pick<WriteOptions, 'durable'>

/** A quick test that does not read the content. A write that a power cut ended early has another size. */
export function hasBlob(desk: Desk, hash: string, bytes: number): boolean {
  return statSync(statePath(desk, 'blobs', hash), { throwIfNoEntry: false })?.size === bytes
}
