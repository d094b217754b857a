import { Engine } from './engine.ts'
import { positionIn, weightIn } from './postings.ts'
import type { Slot } from './segment.ts'

/** About how many postings one look-up reads. Rarer and more boosted terms get a larger share. */
const POSTINGS = 96
const MIN_POSTINGS_PER_TERM = 4
const MAX_NEIGHBOURS = 24

/** Finds the skills that are most about a few terms. It reads only each term's heaviest postings, as it runs once for every skill. */
export class Neighbours {
  readonly #engine: Engine
  readonly #heaviest = new Map<number, { entries: Int32Array; rarity: number }>()

  constructor(slots: readonly Slot[]) {
    this.#engine = new Engine(slots)
  }

  /** Their positions, in rough order. */
  of(terms: readonly { id: number; boost: number }[]): number[] {
    const leading = terms
      .map(({ id, boost }) => {
        const { entries, rarity } = this.#heaviestOf(id)
        return { entries, worth: boost * rarity }
      })
      .filter(({ worth }) => worth > 0)
      .sort((a, b) => b.worth - a.worth)
    const scores = new Map<number, number>()
    let postingsLeft = POSTINGS
    let worthLeft = leading.reduce((sum, { worth }) => sum + worth, 0)
    for (const { entries, worth } of leading) {
      const share = Math.round((postingsLeft * worth) / (worthLeft || worth))
      const depth = Math.min(entries.length, Math.max(MIN_POSTINGS_PER_TERM, share))
      for (const entry of entries.subarray(0, depth))
        scores.set(positionIn(entry), (scores.get(positionIn(entry)) ?? 0) + worth * weightIn(entry))
      postingsLeft -= depth
      worthLeft -= worth
    }
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_NEIGHBOURS)
      .map(([position]) => position)
  }

  #heaviestOf(id: number): { entries: Int32Array; rarity: number } {
    let term = this.#heaviest.get(id)
    if (!term) {
      // An entry's weight is in its high bits.
      const entries = this.#engine.postings.of(id).toSorted().reverse().slice(0, POSTINGS)
      this.#heaviest.set(id, (term = { entries, rarity: this.#engine.rarity(id, false) }))
    }
    return term
  }
}
