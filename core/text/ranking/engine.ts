import { positionIn, Postings, weightIn } from './postings.ts'
import type { Slot } from './segment.ts'

export interface WeightedTerm {
  id: number
  boost: number
}

/** How far a search looks. */
export interface Reach {
  /** About how many postings are read in total. Rarer and more boosted terms get a larger share. */
  postings: number
  /** The minimum number of postings to read for each term. */
  depth: number
  /** The maximum number of skills to return. */
  skills: number
}

/** A search uses only this many terms: those with the highest boost times rarity. */
const LEADING_TERMS = 24
/** The most postings that are read for one term, unless `Reach.depth` is larger. */
const MAX_SHARE = 96
/** Finds the skills that are worth scoring for a query. It reads only the postings of the query's own terms. */
export class Engine {
  readonly postings: Postings

  constructor(slots: readonly Slot[]) {
    this.postings = new Postings(slots)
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
    const scores = new Map<number, number>()
    let postingsLeft = reach.postings
    let worthLeft = leading.reduce((sum, { worth }) => sum + worth, 0)
    for (const { entries, worth } of leading) {
      const share = Math.min(MAX_SHARE, Math.round((postingsLeft * worth) / (worthLeft || worth)))
      const depth = Math.min(entries.length, Math.max(reach.depth, share))
      for (const entry of entries.subarray(0, depth))
        scores.set(positionIn(entry), (scores.get(positionIn(entry)) ?? 0) + worth * weightIn(entry))
      postingsLeft -= depth
      worthLeft -= worth
    }
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .slice(0, reach.skills)
      .map(([position]) => position)
  }
}
