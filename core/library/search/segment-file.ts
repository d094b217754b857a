import { hashOf } from '../../base/hash.ts'
import { bucketCount, type Segment } from '../../text/ranking/segment.ts'
import { SIGNATURE_TERMS } from '../../text/ranking/signature.ts'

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
  slotBits: number
}

/**
 * The file is a line of JSON and then the arrays. The line is padded so that the arrays are aligned and need no copy. The file is
 * named by its hash, so two processes never write different bytes to one name, and damage can be detected.
 */
export function encodeSegment({ segment, sources }: StoredSegment): { name: string; bytes: Buffer } {
  const header = JSON.stringify({ sources, slotBits: segment.slotBits } satisfies Header)
  const line = `${header}${' '.repeat(3 - (Buffer.byteLength(header) % 4))}\n`
  const arrays = [segment.signatures, segment.starts, segment.postings, segment.summaries].map(
    (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  )
  const bytes = Buffer.concat([Buffer.from(line), ...arrays])
  return { name: hashOf(bytes), bytes }
}

/** `undefined` for a damaged file. */
export function decodeSegment(name: string, bytes: Buffer): StoredSegment | undefined {
  if (hashOf(bytes) !== name) return undefined
  let offset = bytes.indexOf('\n') + 1
  const { sources, slotBits } = JSON.parse(bytes.toString('utf8', 0, offset)) as Header
  const take = (length: number): Int32Array => {
    const array = new Int32Array(bytes.buffer, bytes.byteOffset + offset, length)
    offset += array.byteLength
    return array
  }
  const signatures = take(sources.length * SIGNATURE_TERMS)
  const starts = take(bucketCount(slotBits) + 1)
  const postings = take(starts.at(-1)!)
  return { segment: { slotBits, signatures, starts, postings, summaries: bytes.subarray(offset) }, sources }
}
