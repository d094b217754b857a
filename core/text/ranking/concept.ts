import type { TermKind } from './terms.ts'

/** One way in which a skill may say a concept. */
export interface Spelling {
  id: number
  /** What a match is worth, from 0 to 1. */
  worth: number
}

/** One thing that a query says: a term as it was typed, or a word's translation. A skill scores for its best spelling of it. */
export interface Concept {
  /** The kind of the typed term. A translated Chinese word counts as a bigram, unless it is one character. */
  kind: TermKind
  /** Where it is in the query's text. */
  start: number
  end: number
  /** How much it matters in the query, whatever the library. */
  boost: number
  /** From 0 to 1. It is 1 if no skill has it. */
  rarity: number
  isTranslated: boolean
  /** Only those that some skill has. */
  spellings: Spelling[]
}

/** Takes what each term would be worth alone. The best of them gives the concept its rarity. */
export function spelledAs(terms: readonly Spelling[]): Pick<Concept, 'spellings' | 'rarity'> {
  const rarity = Math.max(0, ...terms.map(({ worth }) => worth)) || 1
  return { rarity, spellings: terms.map(({ id, worth }) => ({ id, worth: worth / rarity })) }
}
