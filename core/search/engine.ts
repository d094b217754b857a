import MiniSearch from 'minisearch'
import { idf, positionIn, Postings, weightIn } from './postings.ts'
import type { Place } from './segment.ts'

export interface WeightedTerm {
  id: number
  boost: number
}

/** How far a search looks. */
export interface Reach {
  /** About how many postings MiniSearch is given, shared among the terms by how telling each is. */
  postings: number
  /** The fewest that a term gives, if it has so many. */
  depth: number
  /** The most skills that it answers with. */
  skills: number
}

/** A search starts from this many of its terms, the most telling, and each leads to the skills that are most about it. */
const LEADING_TERMS = 24
/** The most postings that one term gives, unless more skills are wanted. */
const MAX_SHARE = 96
/**
 * MiniSearch is asked for one word, with a field for each leading term. It adds up fields far faster than it joins the results
 * of several words, and does not multiply by the number matched, which would favour long skills on long prompts.
 */
const WORD = 'query'
const FIELDS = Array.from({ length: LEADING_TERMS }, (_, rank) => String(rank))
/** Weights are saturated and normalised for length already, so BM25 is to take them as they are. */
const LINEAR = { k: 1e6, b: 0, d: 0 }
const LENGTHS = FIELDS.map(() => 1)

/**
 * MiniSearch, filled from segments with the terms that a query asks for. Holding every posting of
 * every body would cost it seconds to build or load, and hundreds of megabytes for a large library.
 */
export class Engine extends MiniSearch {
  readonly postings: Postings

  constructor(places: readonly Place[]) {
    super({ fields: FIELDS, tokenize: (word) => [word], searchOptions: { bm25: LINEAR } })
    for (let position = 0; position < places.length; position++) {
      this._documentIds.set(position, position)
      this._fieldLength.set(position, LENGTHS)
    }
    this._documentCount = places.length
    this._avgFieldLength = LENGTHS
    this.postings = new Postings(places)
  }

  /** The term's inverse document frequency, or 0 if no skill has it. */
  rarity(id: number): number {
    return this.postings.of(id).rarity
  }

  /** The positions of the skills that match best. The order is rough, as each term gives only its heaviest postings. */
  best(terms: readonly WeightedTerm[], reach: Reach): number[] {
    const leading = terms
      .map(({ id, boost }) => {
        const { entries, rarity } = this.postings.of(id)
        return { entries, worth: boost * rarity }
      })
      .filter(({ worth }) => worth > 0)
      .sort((a, b) => b.worth - a.worth)
      .slice(0, LEADING_TERMS)
    const byField = new Map<number, Map<number, number>>()
    const boost: Record<string, number> = {}
    let postingsLeft = reach.postings
    let worthLeft = leading.reduce((sum, { worth }) => sum + worth, 0)
    leading.forEach(({ entries, worth }, rank) => {
      const share = Math.min(MAX_SHARE, Math.round((postingsLeft * worth) / (worthLeft || worth)))
      const depth = Math.min(entries.length, Math.max(reach.depth, share))
      const weights = new Map<number, number>()
      for (let at = 0; at < depth; at++) weights.set(positionIn(entries[at]!), weightIn(entries[at]!))
      byField.set(rank, weights)
      // MiniSearch would judge rarity by the postings that it was given, which are only the best.
      boost[FIELDS[rank]!] = worth / idf(depth, this._documentCount)
      postingsLeft -= depth
      worthLeft -= worth
    })
    this._index.set(WORD, byField)
    const results = this.search(WORD, { fields: FIELDS.slice(0, leading.length), boost })
    return results.slice(0, reach.skills).map(({ id }) => id as number)
  }
}
