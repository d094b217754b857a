import type { Analysis } from './analysis.ts'
import { SIGNATURE_TERMS } from './signature.ts'

/** Few enough to pack and store in some milliseconds. */
export const SEGMENT_SKILLS = 512

/**
 * The postings of a batch of skills, in flat arrays that go to disk and back as they are. Never changed once packed.
 * A term's id is split in two: its top bits choose a bucket, and the rest, but for the last, are its tag there.
 */
export interface Segment {
  /** How many bits a slot takes. Each one more doubles the buckets, which leaves the tag a bit shorter. */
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
export interface Place {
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
export function slotOf(posting: number, id: number, slotBits: number): number {
  return (posting ^ tagOf(id, slotBits)) >>> WEIGHT_BITS
}

export function weightOf(posting: number): number {
  return posting & ((1 << WEIGHT_BITS) - 1)
}

/** A counting sort by bucket. */
export function packSegment(analyses: readonly Analysis[]): Segment {
  const slotBits = Math.ceil(Math.log2(analyses.length))
  const starts = new Int32Array(bucketCount(slotBits) + 1)
  analyses.forEach(({ ids }) => {
    for (let at = 0; at < ids.length; at++) starts[bucketOf(ids[at]!, slotBits)]!++
  })
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket]! += starts[bucket - 1]!
  const postings = new Int32Array(starts.at(-1)!)
  const signatures = new Int32Array(analyses.length * SIGNATURE_TERMS)
  analyses.forEach(({ ids, weights, signature }, slot) => {
    // Each bucket fills from its end, which leaves `starts` at its start.
    for (let at = 0; at < ids.length; at++)
      postings[--starts[bucketOf(ids[at]!, slotBits)]!] = tagOf(ids[at]!, slotBits) | (slot << WEIGHT_BITS) | weights[at]!
    signatures.set(signature, slot * SIGNATURE_TERMS)
  })
  const summaries = Buffer.from(analyses.map(({ summary }) => summary).join('\n'))
  return { slotBits, starts, postings, signatures, summaries }
}

/** 0 where the skill lacks the term. */
export function weightAt({ segment: { slotBits, starts, postings }, slot }: Place, id: number): number {
  const bucket = bucketOf(id, slotBits)
  for (let at = starts[bucket]!; at < starts[bucket + 1]!; at++) {
    if (slotOf(postings[at]!, id, slotBits) === slot) return weightOf(postings[at]!)
  }
  return 0
}

export function signatureAt({ segment, slot }: Place): Int32Array {
  return segment.signatures.subarray(slot * SIGNATURE_TERMS, (slot + 1) * SIGNATURE_TERMS)
}
