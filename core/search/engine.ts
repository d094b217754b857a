import MiniSearch from 'minisearch'
import { FULL_WEIGHT } from './analysis.ts'
import { type Place, seek, type Segment, SEGMENT_SKILLS } from './segment.ts'

export interface WeightedTerm {
  id: number
  boost: number
}

/** A search starts from this many of its terms, the most telling, and each leads to the skills that are most about it. */
const LEADING_TERMS = 24
const DEPTH = 48
const MAX_LOADED_TERMS = 2048
const FIELD = 0
/** Weights are saturated and normalised for length already, so BM25 is to take them as they are. */
const LINEAR = { k: 1e6, b: 0, d: 0 }
const UNUSED = -1
/** A posting is a weight above a position, so that postings sort by weight. */
const POSITION_BITS = 23
const POSITION_MASK = (1 << POSITION_BITS) - 1

interface LoadedTerm {
  postings: Int32Array
  rarity: number
}

function idf(matching: number, total: number): number {
  return Math.log(1 + (total - matching + 0.5) / (matching + 0.5))
}

/**
 * MiniSearch, filled from segments with the terms that a query asks for. Holding every posting of
 * every body would cost it seconds to build or load, and hundreds of megabytes for a large library.
 */
export class Engine extends MiniSearch {
  /** For each segment, the position in the index of the skill in each slot. */
  readonly #positions = new Map<Segment, Int32Array>()
  readonly #loaded = new Map<number, LoadedTerm>()
  readonly #scratch: Int32Array

  constructor(places: readonly Place[]) {
    super({ fields: ['terms'], searchOptions: { bm25: LINEAR } })
    const length = [1]
    places.forEach(({ segment, slot }, position) => {
      if (!this.#positions.has(segment)) this.#positions.set(segment, new Int32Array(SEGMENT_SKILLS).fill(UNUSED))
      this.#positions.get(segment)![slot] = position
      this._documentIds.set(position, position)
      this._fieldLength.set(position, length)
    })
    this._documentCount = places.length
    this._avgFieldLength = length
    this.#scratch = new Int32Array(places.length)
  }

  get segments(): Iterable<Segment> {
    return this.#positions.keys()
  }

  /** The term's inverse document frequency, or 0 if no skill has it. */
  rarity(id: number): number {
    return this.#load(id).rarity
  }

  /** The positions of the `wanted` skills that match best and `spare` more. The order is rough: score them in full with `weights`. */
  best(terms: readonly WeightedTerm[], wanted: number, spare: number): number[] {
    const leading = terms
      .map(({ id, boost }) => ({ id, worth: boost * this.rarity(id) }))
      .filter(({ worth }) => worth > 0)
      .sort((a, b) => b.worth - a.worth)
      .slice(0, LEADING_TERMS)
    // Each result holds its terms as property names, and the same few names for every query keep those objects cheap.
    const keys = leading.map((_, rank) => `t${rank}`)
    const depth = Math.max(DEPTH, wanted)
    // MiniSearch would judge rarity by the postings that it was given, which are only the best.
    const boosts = leading.map(({ id, worth }, rank) => worth / idf(this.#fill(keys[rank]!, id, depth), this._documentCount))
    const ranked = this.search(keys.join(' '), { boostTerm: (_, rank) => boosts[rank]! })
      // It multiplies by the number of terms matched, which favours long skills on long prompts.
      .map(({ id, score, queryTerms }) => ({ position: id as number, score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score)
    if (this.#loaded.size > MAX_LOADED_TERMS) this.#loaded.clear()
    return ranked.slice(0, wanted + spare).map(({ position }) => position)
  }

  /** For each of these skills, the weight of each of these terms. */
  weights(positions: readonly number[], terms: readonly WeightedTerm[]): Uint8Array[] {
    const postingsOfTerms = terms.map(({ id }) => this.#load(id).postings)
    const table = new Uint8Array(positions.length * terms.length)
    const rowStarts = this.#scratch.fill(UNUSED)
    positions.forEach((position, row) => {
      rowStarts[position] = row * terms.length
    })
    postingsOfTerms.forEach((postings, column) => {
      for (let at = 0; at < postings.length; at++) {
        const rowStart = rowStarts[postings[at]! & POSITION_MASK]!
        if (rowStart !== UNUSED) table[rowStart + column] = postings[at]! >> POSITION_BITS
      }
    })
    return positions.map((_, row) => table.subarray(row * terms.length, (row + 1) * terms.length))
  }

  /** Gives MiniSearch the term's `depth` best postings, and says how many that is. */
  #fill(key: string, id: number, depth: number): number {
    const best = new Map<number, number>()
    for (const posting of this.#load(id).postings.sort().subarray(-depth))
      best.set(posting & POSITION_MASK, posting >> POSITION_BITS)
    this._index.set(key, new Map([[FIELD, best]]))
    return best.size
  }

  #load(id: number): LoadedTerm {
    const known = this.#loaded.get(id)
    if (known) return known
    let count = 0
    let mass = 0
    for (const [segment, positions] of this.#positions) {
      const { ids, slots, weights } = segment
      for (let at = seek(segment, id); at < ids.length && ids[at] === id; at++) {
        const position = positions[slots[at]!]!
        if (position === UNUSED) continue
        this.#scratch[count++] = (weights[at]! << POSITION_BITS) | position
        mass += weights[at]!
      }
    }
    // A passing mention makes a term less common than a skill about it does.
    const rarity = count > 0 ? idf((count + mass / FULL_WEIGHT) / 2, this._documentCount) : 0
    const loaded = { postings: this.#scratch.slice(0, count), rarity }
    this.#loaded.set(id, loaded)
    return loaded
  }
}
