import MiniSearch from 'minisearch'
import { FULL_WEIGHT } from './analysis.ts'
import { type Place, seek, type Segment, SEGMENT_SKILLS } from './segment.ts'

export interface WeightedTerm { id: number; boost: number }

/** A term leads to this many skills at least: those that are most about it. */
const DEPTH = 56
const MAX_LOADED_TERMS = 2048
const FIELD = 0
/** Weights are saturated and normalised for length already, so BM25 is to take them as they are. */
const LINEAR = { k: 1e6, b: 0, d: 0 }
const UNUSED = -1

function idf(matching: number, total: number): number {
  return Math.log(1 + (total - matching + 0.5) / (matching + 0.5))
}

/**
 * MiniSearch, filled one term at a time from segments as queries ask for it. Holding every posting of
 * every body would cost it seconds to build or load, and hundreds of megabytes for a large library.
 */
export class Engine extends MiniSearch {
  /** For each segment, the position in the index of the skill in each slot. */
  readonly #positions = new Map<Segment, Int32Array>()
  readonly #loaded = new Map<number, { rarity: number; depth: number }>()

  constructor(places: readonly Place[]) {
    super({ fields: ['terms'], tokenize: (key) => [key], processTerm: (key) => key, searchOptions: { bm25: LINEAR } })
    const length = [1]
    places.forEach(({ segment, slot }, position) => {
      if (!this.#positions.has(segment)) this.#positions.set(segment, new Int32Array(SEGMENT_SKILLS).fill(UNUSED))
      this.#positions.get(segment)![slot] = position
      this._documentIds.set(position, position)
      this._fieldLength.set(position, length)
    })
    this._documentCount = places.length
    this._avgFieldLength = length
  }

  get segments(): Iterable<Segment> {
    return this.#positions.keys()
  }

  /** The term's inverse document frequency, or 0 if no skill has it. */
  rarity(id: number): number {
    return this.#load(id, DEPTH).rarity
  }

  /**
   * The positions of the `wanted` skills that match best and `spare` more. A term leads only to its best
   * skills, so the order is rough: the caller scores these few in full.
   */
  best(terms: readonly WeightedTerm[], wanted: number, spare: number): number[] {
    const queries = terms.flatMap(({ id, boost }) => {
      const { rarity, depth } = this.#load(id, Math.max(DEPTH, wanted))
      if (rarity === 0) return []
      // MiniSearch would judge rarity by the postings it was given, which are only the best ones.
      const seen = idf(Math.min(depth, this._index.get(String(id))!.get(FIELD)!.size), this._documentCount)
      return [{ queries: [String(id)], boostTerm: () => boost * rarity / seen }]
    })
    const ranked = this.search({ queries })
      // It multiplies by the number of terms matched, which favours long skills on long prompts.
      .map(({ id, score, queryTerms }) => ({ position: id as number, score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score)
    if (this.#loaded.size > MAX_LOADED_TERMS) {
      this.#loaded.clear()
      this._index.clear()
    }
    return ranked.slice(0, wanted + spare).map(({ position }) => position)
  }

  #load(id: number, depth: number): { rarity: number; depth: number } {
    const known = this.#loaded.get(id)
    if (known && known.depth >= depth) return known

    const postings: number[] = []
    let mass = 0
    for (const [segment, positions] of this.#positions) {
      for (let at = seek(segment, id); segment.ids[at] === id; at++) {
        const position = positions[segment.slots[at]!]!
        if (position === UNUSED) continue
        postings.push((FULL_WEIGHT - segment.weights[at]!) << 23 | position)
        mass += segment.weights[at]! / FULL_WEIGHT
      }
    }
    const best = new Map<number, number>()
    for (const posting of Int32Array.from(postings).sort().subarray(0, depth)) best.set(posting & 0x7f_ffff, FULL_WEIGHT - (posting >> 23))
    if (best.size > 0) this._index.set(String(id), new Map([[FIELD, best]]))

    // A passing mention makes a term less common than a skill about it does.
    const loaded = { rarity: best.size > 0 ? idf((postings.length + mass) / 2, this._documentCount) : 0, depth }
    this.#loaded.set(id, loaded)
    return loaded
  }
}
