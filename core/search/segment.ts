import type { Analysis } from './analysis.ts'
import { SIGNATURE_TERMS } from './signature.ts'

/** Few enough to pack in some milliseconds, and for a slot to fit a byte. */
export const SEGMENT_SKILLS = 128

/** The postings of a batch of skills, in flat arrays that go to disk and back as they are. Never changed once packed. */
export interface Segment {
  /** Sorted by term and then by slot; `slots` and `weights` run alongside. */
  ids: Int32Array
  slots: Uint8Array
  weights: Uint8Array
  /** `SIGNATURE_TERMS` entries for each slot. */
  signatures: Int32Array
  words: string[]
}

/** Where one skill's analysis is. */
export interface Place {
  segment: Segment
  slot: number
}

const ID_SHIFT = 0x10000

export function packSegment(analyses: readonly Analysis[]): Segment {
  const size = analyses.reduce((sum, { ids }) => sum + ids.length, 0)
  // Term, slot and weight fit one double, and a typed array sorts natively.
  const postings = new Float64Array(size)
  const signatures = new Int32Array(analyses.length * SIGNATURE_TERMS)
  let next = 0
  analyses.forEach(({ ids, weights, signature }, slot) => {
    for (let at = 0; at < ids.length; at++) postings[next++] = ids[at]! * ID_SHIFT + (slot << 8) + weights[at]!
    signatures.set(signature, slot * SIGNATURE_TERMS)
  })
  postings.sort()

  const ids = new Int32Array(size)
  const slots = new Uint8Array(size)
  const weights = new Uint8Array(size)
  for (let at = 0; at < size; at++) {
    const id = (ids[at] = Math.floor(postings[at]! / ID_SHIFT))
    const rest = postings[at]! - id * ID_SHIFT
    slots[at] = rest >> 8
    weights[at] = rest & 0xff
  }
  return { ids, slots, weights, signatures, words: [...new Set(analyses.flatMap(({ words }) => words))] }
}

/** Where the postings of `id` start, from `slot` on. The caller checks that it is there at all. */
export function seek({ ids, slots }: Segment, id: number, slot = 0): number {
  let low = 0
  let high = ids.length
  while (low < high) {
    const middle = (low + high) >>> 1
    const found = ids[middle]!
    if (found < id || (found === id && slots[middle]! < slot)) low = middle + 1
    else high = middle
  }
  return low
}

/** 0 where the skill lacks the term. */
export function weightAt({ segment, slot }: Place, id: number): number {
  const at = seek(segment, id, slot)
  return segment.ids[at] === id && segment.slots[at] === slot ? segment.weights[at]! : 0
}

export function signatureAt({ segment, slot }: Place): Int32Array {
  return segment.signatures.subarray(slot * SIGNATURE_TERMS, (slot + 1) * SIGNATURE_TERMS)
}
