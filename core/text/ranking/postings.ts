import { FULL_WEIGHT } from './analysis.ts'
import { bucketOf, type Segment, type Slot, slotOfPosting, weightOf } from './segment.ts'

/** One term across a whole index. */
export interface TermPostings {
  /** Each entry holds a weight in the high bits and a skill's position in the low bits. The heaviest come first. */
  entries: Int32Array
  /** The inverse document frequency, or 0 if no skill has the term. */
  rarity: number
}

const POSITION_BITS = 23
const UNUSED = -1
const MAX_LOADED_TERMS = 8192
const NO_POSTINGS: TermPostings = { entries: new Int32Array(0), rarity: 0 }

export function positionIn(entry: number): number {
  return entry & ((1 << POSITION_BITS) - 1)
}

export function weightIn(entry: number): number {
  return entry >> POSITION_BITS
}

function idf(matching: number, total: number): number {
  return Math.log(1 + (total - matching + 0.5) / (matching + 0.5))
}

/** A counting sort of the first `count` entries. */
function heaviestFirst(entries: Int32Array, count: number): Int32Array {
  const starts = new Int32Array(FULL_WEIGHT + 1)
  for (let at = 0; at < count; at++) starts[weightIn(entries[at]!)]!++
  for (let weight = FULL_WEIGHT; weight > 0; weight--) starts[weight - 1]! += starts[weight]!
  const sorted = new Int32Array(count)
  for (let at = 0; at < count; at++) sorted[--starts[weightIn(entries[at]!)]!] = entries[at]!
  return sorted
}

/** Gathers a term's postings from the segments that an index's skills are in, when a query first asks for it. */
export class Postings {
  /** For each segment, `positions` maps a slot to the skill's position in the index. */
  readonly segments: { segment: Segment; positions: Int32Array }[]
  readonly skillCount: number
  readonly #loaded = new Map<number, TermPostings>()
  readonly #gathered: Int32Array

  constructor(slots: readonly Slot[]) {
    const bySegment = new Map<Segment, Int32Array>()
    slots.forEach(({ segment, slot }, position) => {
      if (!bySegment.has(segment)) bySegment.set(segment, new Int32Array(1 << segment.slotBits).fill(UNUSED))
      bySegment.get(segment)![slot] = position
    })
    this.segments = [...bySegment].map(([segment, positions]) => ({ segment, positions }))
    this.skillCount = slots.length
    this.#gathered = new Int32Array(slots.length)
  }

  of(id: number): TermPostings {
    let term = this.#loaded.get(id)
    if (!term) {
      if (this.#loaded.size === MAX_LOADED_TERMS) this.#loaded.clear()
      this.#loaded.set(id, (term = this.#gather(id)))
    }
    return term
  }

  #gather(id: number): TermPostings {
    const gathered = this.#gathered
    let count = 0
    let mass = 0
    for (const { segment, positions } of this.segments) {
      const { slotBits, starts, postings } = segment
      const bucket = bucketOf(id, slotBits)
      // Two terms of one skill may differ only in the bit that a segment drops.
      let lastSlot = UNUSED
      for (let at = starts[bucket]!, end = starts[bucket + 1]!; at < end; at++) {
        const posting = postings[at]!
        const slot = slotOfPosting(posting, id, slotBits)
        if (slot >= positions.length || slot === lastSlot || positions[slot] === UNUSED) continue
        lastSlot = slot
        gathered[count++] = (weightOf(posting) << POSITION_BITS) | positions[slot]!
        mass += weightOf(posting)
      }
    }
    if (count === 0) return NO_POSTINGS
    // For rarity, a passing mention counts less than a skill that is about the term.
    return { entries: heaviestFirst(gathered, count), rarity: idf((count + mass / FULL_WEIGHT) / 2, this.skillCount) }
  }
}
