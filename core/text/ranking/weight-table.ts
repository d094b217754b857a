import { FULL_WEIGHT } from './analysis.ts'
import { positionIn, type Postings, weightIn } from './postings.ts'
import type { QueryTerm } from './query.ts'

/**
 * The weight of each of a query's terms in each skill that is scored: a row for each skill, and a column for each term.
 * Compared with a `Map` of arrays, the typed array saves 60% of a call to `searchSkills`.
 */
export class WeightTable {
  readonly #cells: Uint8Array
  readonly #width: number
  /** For each term, what one unit of weight scores. */
  readonly #worths: number[]
  readonly #startsGroup: boolean[]

  constructor(postings: Postings, terms: readonly QueryTerm[], positions: readonly number[]) {
    const width = (this.#width = terms.length)
    const cells = (this.#cells = new Uint8Array((positions.length + 1) * width))
    // The offset of each skill's row. Skills that are not scored share row 0, which is never read.
    const starts = new Int32Array(postings.skillCount)
    positions.forEach((position, row) => (starts[position] = (row + 1) * width))
    this.#worths = terms.map(({ id, boost }, column) => {
      const { entries, rarity } = postings.of(id)
      for (let at = 0; at < entries.length; at++) cells[starts[positionIn(entries[at]!)]! + column] = weightIn(entries[at]!)
      return (boost * rarity) / FULL_WEIGHT
    })
    const typed = terms.map((term) => term.standsFor ?? term)
    this.#startsGroup = typed.map((term, column) => column === 0 || term !== typed[column - 1])
  }

  weightsOf(row: number): Uint8Array {
    return this.#cells.subarray((row + 1) * this.#width, (row + 2) * this.#width)
  }

  /** A typed term and its stand-ins mean the same thing, so only the best of them counts. */
  scoreOf(row: number): number {
    const cells = this.#cells
    const width = this.#width
    const start = (row + 1) * width
    let score = 0
    let best = 0
    for (let column = 0; column < width; column++) {
      const gain = this.#worths[column]! * cells[start + column]!
      if (this.#startsGroup[column]) {
        score += best
        best = gain
      } else best = Math.max(best, gain)
    }
    return score + best
  }
}
