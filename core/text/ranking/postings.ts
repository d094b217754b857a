import { FULL_WEIGHT } from './analysis.ts'
import { bucketOf, type Segment, type Slot, slotOfPosting, weightOf } from './segment.ts'

/** Requests that the skill at `position` is known to be for, analysed like a skill. */
export interface ExampleSlot extends Slot {
  position: number
}

/** For each segment, `positions` maps a slot to its skill's position in the index. */
type Placed = { segment: Segment; positions: Int32Array }[]

const POSITION_BITS = 23
const UNUSED = -1
const MAX_LOADED_TERMS = 32_768
const NO_ENTRIES = new Int32Array(0)

export function positionIn(entry: number): number {
  return entry & ((1 << POSITION_BITS) - 1)
}

export function weightIn(entry: number): number {
  return entry >> POSITION_BITS
}

function place(slots: readonly (Slot & { position?: number })[]): Placed {
  const bySegment = new Map<Segment, Int32Array>()
  slots.forEach(({ segment, slot, position }, at) => {
    if (!bySegment.has(segment)) bySegment.set(segment, new Int32Array(1 << segment.slotBits).fill(UNUSED))
    bySegment.get(segment)![slot] = position ?? at
  })
  return [...bySegment].map(([segment, positions]) => ({ segment, positions }))
}

/** Gathers a term's postings from the segments that an index's skills are in, when a query first asks for it. */
export class Postings {
  readonly segments: Placed
  readonly skillCount: number
  readonly #examples: Placed
  readonly #loaded = new Map<number, Int32Array>()
  /** While a term is gathered: the positions of the skills that have it, and its weight in their text and their examples. */
  readonly #found: Int32Array
  readonly #inText: Uint8Array
  readonly #inExamples: Uint8Array
  #foundCount = 0

  constructor(slots: readonly Slot[], examples: readonly ExampleSlot[]) {
    this.segments = place(slots)
    this.#examples = place(examples)
    this.skillCount = slots.length
    this.#found = new Int32Array(slots.length)
    this.#inText = new Uint8Array(slots.length)
    this.#inExamples = new Uint8Array(slots.length)
  }

  /** An entry for each skill that has the term. It holds a weight in the high bits and a position in the low bits. */
  of(id: number): Int32Array {
    let entries = this.#loaded.get(id)
    if (!entries) {
      if (this.#loaded.size === MAX_LOADED_TERMS) this.#loaded.clear()
      this.#loaded.set(id, (entries = this.#gather(id)))
    }
    return entries
  }

  #gather(id: number): Int32Array {
    this.#foundCount = 0
    this.#collect(id, this.#examples, this.#inExamples)
    // A word in the examples of many skills is only how requests are put. It must not set those skills above the ones without any.
    const share = 1 / Math.sqrt(this.#foundCount || 1)
    this.#collect(id, this.segments, this.#inText)
    if (this.#foundCount === 0) return NO_ENTRIES
    const entries = this.#found.slice(0, this.#foundCount)
    for (let at = 0; at < entries.length; at++) {
      const position = entries[at]!
      const own = this.#inText[position]!
      // Examples close a part of the gap between the skill's own weight and the full one.
      const weight = Math.ceil(own + share * this.#inExamples[position]! * (1 - own / FULL_WEIGHT))
      entries[at] = (weight << POSITION_BITS) | position
      this.#inText[position] = this.#inExamples[position] = 0
    }
    return entries
  }

  #collect(id: number, placed: Placed, weights: Uint8Array): void {
    for (const { segment, positions } of placed) {
      const { slotBits, starts, postings } = segment
      const bucket = bucketOf(id, slotBits)
      for (let at = starts[bucket]!, end = starts[bucket + 1]!; at < end; at++) {
        const posting = postings[at]!
        const slot = slotOfPosting(posting, id, slotBits)
        if (slot >= positions.length || positions[slot] === UNUSED) continue
        const position = positions[slot]!
        if (this.#inText[position] === 0 && this.#inExamples[position] === 0) this.#found[this.#foundCount++] = position
        weights[position] = Math.max(weights[position]!, weightOf(posting))
      }
    }
  }
}
