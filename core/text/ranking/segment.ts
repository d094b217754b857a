import type { Analysis } from './analysis.ts'
import { SIGNATURE_TERMS } from './signature.ts'

/** Few enough to pack and store in some milliseconds. */
export const SEGMENT_SKILLS = 512

/**
 * The postings of a batch of skills, in flat arrays that are stored on disk as they are. A packed segment never changes. The top
 * bits of a term's id choose a bucket. The other bits, except the lowest, are the term's tag in that bucket.
 */
export interface Segment {
  /** How many bits a slot takes. Each extra bit doubles the number of buckets and shortens the tag by one bit. */
  slotBits: number
  /** Where each bucket's postings start. */
  starts: Int32Array
  /** Each holds a tag, then a slot, then a weight in the low byte. */
  postings: Int32Array
  /** `SIGNATURE_TERMS` entries for each slot. */
  signatures: Int32Array
  /** The summaries of all its skills, in UTF-8. Few searches need them. */
  summaries: Buffer
}

/** Where one skill's analysis is. */
export interface Slot {
  segment: Segment
  slot: number
}

/** 128 buckets a skill, for a handful of postings in each. */
const BUCKET_BITS = 7
const WEIGHT_BITS = 8

export function bucketCount(slotBits: number): number {
  return 1 << (BUCKET_BITS + slotBits)
}

export function bucketOf(id: number, slotBits: number): number {
  return id >>> (32 - BUCKET_BITS - slotBits)
}

function tagOf(id: number, slotBits: number): number {
  return (id >>> 1) << (WEIGHT_BITS + slotBits)
}

/** The slot of a posting in the bucket of `id`. For another term's posting it is past the last slot. */
export function slotOfPosting(posting: number, id: number, slotBits: number): number {
  return (posting ^ tagOf(id, slotBits)) >>> WEIGHT_BITS
}

export function weightOf(posting: number): number {
  return posting & ((1 << WEIGHT_BITS) - 1)
}

/**
 * Builds segments one after another. It copies each analysis into reused arrays, because hundreds of small arrays, held until the
 * segment is full, would reach V8's old heap and stay there for a long time.
 */
export class SegmentPacker {
  /** A term's id and then its slot and weight, for each posting. */
  #pairs = new Int32Array(0)
  #length = 0
  readonly #signatures = new Int32Array(SEGMENT_SKILLS * SIGNATURE_TERMS)
  #summaries: string[] = []

  add({ ids, weights, signature, summary }: Analysis): void {
    const slot = this.#summaries.push(summary) - 1
    const start = this.#length
    this.#length += 2 * ids.length
    if (this.#length > this.#pairs.length) {
      const full = this.#pairs
      this.#pairs = new Int32Array(2 * this.#length)
      this.#pairs.set(full)
    }
    const pairs = this.#pairs
    for (let at = 0; at < ids.length; at++) {
      pairs[start + 2 * at] = ids[at]!
      pairs[start + 2 * at + 1] = (slot << WEIGHT_BITS) | weights[at]!
    }
    this.#signatures.set(signature, slot * SIGNATURE_TERMS)
  }

  /** The segment of all that was added since the last one. */
  pack(): Segment {
    const slots = this.#summaries.length
    const slotBits = Math.ceil(Math.log2(slots))
    const segment = {
      slotBits,
      ...sortByBucket(this.#pairs.subarray(0, this.#length), slotBits),
      signatures: this.#signatures.slice(0, slots * SIGNATURE_TERMS),
      summaries: Buffer.from(this.#summaries.join('\n')),
    }
    this.#length = 0
    this.#summaries = []
    return segment
  }
}

/** A counting sort. */
function sortByBucket(pairs: Int32Array, slotBits: number): Pick<Segment, 'starts' | 'postings'> {
  const starts = new Int32Array(bucketCount(slotBits) + 1)
  for (let at = 0; at < pairs.length; at += 2) starts[bucketOf(pairs[at]!, slotBits)]!++
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket]! += starts[bucket - 1]!
  const postings = new Int32Array(pairs.length / 2)
  // Each bucket fills from its end, which leaves `starts` at its start.
  for (let at = 0; at < pairs.length; at += 2)
    postings[--starts[bucketOf(pairs[at]!, slotBits)]!] = tagOf(pairs[at]!, slotBits) | pairs[at + 1]!
  return { starts, postings }
}

/** The term's weight in the skill, or 0 if the skill lacks the term. */
export function weightAt({ segment: { slotBits, starts, postings }, slot }: Slot, id: number): number {
  const bucket = bucketOf(id, slotBits)
  for (let at = starts[bucket]!; at < starts[bucket + 1]!; at++) {
    if (slotOfPosting(postings[at]!, id, slotBits) === slot) return weightOf(postings[at]!)
  }
  return 0
}

export function signatureAt({ segment, slot }: Slot): Int32Array {
  return segment.signatures.subarray(slot * SIGNATURE_TERMS, (slot + 1) * SIGNATURE_TERMS)
}
