import { FULL_WEIGHT } from './analysis.ts'
import { positionIn, type Postings, weightIn } from './postings.ts'
import { MOSTLY_UNSPACED, SOME_UNSPACED } from './terms.ts'

/** Each language is counted as if it had this many more skills, since a word that two skills of three share may still be rare. */
const UNSEEN_SKILLS = 10

function idf(matching: number, total: number): number {
  return Math.log(1 + (total - matching + 0.5) / (matching + 0.5))
}

/**
 * The statistics of a library's two kinds of skill: those in Chinese or another script without spaces, and the rest. A term is
 * judged among the skills of its own kind. Among English skills even the commonest Chinese word would be rare.
 */
export class Languages {
  /** 1 at the position of each skill that is mostly in a script without spaces. */
  readonly isUnspaced: Uint8Array
  readonly unspacedCount: number
  readonly spacedCount: number
  readonly #withSomeUnspaced: number

  constructor(postings: Postings) {
    const marked = postings.of(MOSTLY_UNSPACED)
    this.isUnspaced = new Uint8Array(postings.skillCount)
    for (const entry of marked) this.isUnspaced[positionIn(entry)] = 1
    this.unspacedCount = marked.length
    this.spacedCount = postings.skillCount - marked.length
    this.#withSomeUnspaced = postings.of(SOME_UNSPACED).length
  }

  /** The share of the language's skills that use a term. A passing mention counts less than a skill that is about the term. */
  usage(entries: Int32Array, isUnspaced: boolean): number {
    let [inAll, inSpaced] = [0, 0]
    for (let at = 0; at < entries.length; at++) {
      const mention = FULL_WEIGHT + weightIn(entries[at]!)
      inAll += mention
      if (this.isUnspaced[positionIn(entries[at]!)] === 0) inSpaced += mention
    }
    const shareOf = (mentions: number, skills: number): number => mentions / (2 * FULL_WEIGHT * (skills + UNSEEN_SKILLS))
    return isUnspaced
      ? shareOf(inAll, this.#withSomeUnspaced)
      : Math.max(shareOf(inSpaced, this.spacedCount), shareOf(inAll, this.isUnspaced.length))
  }

  /** The inverse document frequency for a `usage`, scaled so that a term of one skill has about 1 in a library of any size. */
  rarity(usage: number, isUnspaced: boolean): number {
    const total = (isUnspaced ? this.#withSomeUnspaced : this.spacedCount) + UNSEEN_SKILLS
    return Math.min(1, idf(Math.min(1, usage) * total, total) / idf(0.5, total))
  }
}
