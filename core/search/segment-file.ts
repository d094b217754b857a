import { hashOf } from '../state/hash.ts'
import type { Segment } from './segment.ts'
import { SIGNATURE_TERMS } from './signature.ts'

/** The skill file, and the version of it, that a slot was made from. */
export interface SlotSource {
  path: string
  stamp: string
}

export interface StoredSegment {
  segment: Segment
  sources: SlotSource[]
}

interface Header {
  sources: SlotSource[]
  words: string[]
  postings: number
}

/**
 * A line of JSON, padded so that the arrays after it are aligned and can be used where they lie. The file is
 * named by its hash, so that two processes never write different bytes to one name, and damage shows.
 */
export function encodeSegment({ segment, sources }: StoredSegment): { name: string; bytes: Buffer } {
  const header = JSON.stringify({ sources, words: segment.words, postings: segment.ids.length } satisfies Header)
  const line = `${header}${' '.repeat(3 - (Buffer.byteLength(header) % 4))}\n`
  const arrays = [segment.signatures, segment.ids, segment.slots, segment.weights].map(
    (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  )
  const bytes = Buffer.concat([Buffer.from(line), ...arrays])
  return { name: hashOf(bytes), bytes }
}

/** `undefined` for a damaged file. */
export function decodeSegment(name: string, bytes: Buffer): StoredSegment | undefined {
  if (hashOf(bytes) !== name) return undefined
  const lineEnd = bytes.indexOf('\n') + 1
  const { sources, words, postings } = JSON.parse(bytes.toString('utf8', 0, lineEnd)) as Header
  const signatures = new Int32Array(bytes.buffer, bytes.byteOffset + lineEnd, sources.length * SIGNATURE_TERMS)
  const ids = new Int32Array(bytes.buffer, signatures.byteOffset + signatures.byteLength, postings)
  const slots = new Uint8Array(bytes.buffer, ids.byteOffset + ids.byteLength, postings)
  const weights = new Uint8Array(bytes.buffer, slots.byteOffset + postings, postings)
  return { segment: { ids, slots, weights, signatures, words }, sources }
}
