import { IdTable } from './id-table.ts'
import { BIGRAM, PHRASE, readTerms, type TermKind, type TermSink, WORD } from './terms.ts'

/** The parts of a skill, which are counted apart. */
export const NAME = 0
export const DESCRIPTION = 1
export const BODY = 2
export type Field = typeof NAME | typeof DESCRIPTION | typeof BODY
const FIELDS = 3

/** A stretch of a text, from the end of the one before. */
export interface Stretch {
  end: number
  /** What one mention of a term counts for here. */
  worth: number
  withPhrases: boolean
}

/** Counts one skill's mentions of each term, one row per term. It is reused for every skill, to avoid garbage. */
export class Tally implements TermSink {
  readonly ids: number[] = []
  readonly kinds: TermKind[] = []
  /** The number of words in each part. */
  readonly lengths = new Int32Array(FIELDS)
  /** How many of those are in a script without spaces. */
  readonly unspaced = new Int32Array(FIELDS)
  readonly #mentions: number[] = []
  readonly #rows = new IdTable()

  #part: Field = NAME
  #stretches: readonly Stretch[] = []
  #nextStretch = 0
  #stretch: Stretch = { end: 0, worth: 0, withPhrases: false }

  get size(): number {
    return this.#rows.size
  }

  mentions(row: number, part: Field): number {
    return this.#mentions[row * FIELDS + part]!
  }

  clear(): void {
    this.ids.length = this.kinds.length = this.#mentions.length = 0
    this.lengths.fill(0)
    this.unspaced.fill(0)
    this.#rows.clear()
  }

  /** Counts a normalised text, which `stretches` cover. */
  count(text: string, part: Field, stretches: readonly Stretch[]): void {
    this.#part = part
    this.#stretches = stretches
    this.#stretch = stretches[0]!
    this.#nextStretch = 1
    readTerms(text, this)
  }

  add(id: number, kind: TermKind, start: number): void {
    while (start >= this.#stretch.end) this.#stretch = this.#stretches[this.#nextStretch++]!
    if (this.#stretch.worth === 0 || (kind === PHRASE && !this.#stretch.withPhrases)) return
    if (kind === WORD || kind === BIGRAM) this.lengths[this.#part]!++
    if (kind === BIGRAM) this.unspaced[this.#part]!++
    const row = this.#rowOf(id, kind)
    this.#mentions[row * FIELDS + this.#part]! += this.#stretch.worth
  }

  /** Adds a term that is not in the skill's text, at full weight. */
  mark(id: number): void {
    const row = this.#rowOf(id, PHRASE)
    this.#mentions.fill(Number.MAX_SAFE_INTEGER, row * FIELDS, (row + 1) * FIELDS)
  }

  #rowOf(id: number, kind: TermKind): number {
    const row = this.#rows.rowOf(id)
    if (row === this.ids.length) this.#mentions.push(0, 0, 0)
    this.ids[row] = id
    this.kinds[row] = kind
    return row
  }
}
