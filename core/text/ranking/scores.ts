import { FULL_WEIGHT } from './analysis.ts'
import type { Concept } from './concept.ts'
import type { Engine } from './engine.ts'
import { positionIn, weightIn } from './postings.ts'
import type { Query } from './query.ts'
import { WORD } from './terms.ts'

/** A Chinese skill scores a Chinese word several times, by its characters and their pairs. Its translation must weigh as much. */
export const TERMS_PER_CHINESE_WORD = 2.5
const IN_CHINESE_WORTH = 0.9
/** The other language's skills keep their full scores if their best is this many times the best in the query's language. */
const CLEAR_LEAD = 1.2

/** What a full match of the concept scores, for a skill with spaces between its words and for one without. */
export function valuesOf({ boost, rarity, isTranslated, kind }: Concept): [spaced: number, unspaced: number] {
  const value = boost * rarity
  if (!isTranslated) return [value, value]
  return kind === WORD ? [0, value * IN_CHINESE_WORTH] : [value * TERMS_PER_CHINESE_WORD, 0]
}

/** Every skill's score, by position. */
export function scoreSkills({ postings, languages }: Engine, { concepts, isUnspaced }: Query): Float32Array {
  const scores = new Float32Array(postings.skillCount)
  // For each skill, the last concept that it matched, and what that has added to its score so far.
  const lastMatched = new Int32Array(postings.skillCount).fill(-1)
  const added = new Float32Array(postings.skillCount)
  concepts.forEach((concept, order) => {
    // A Chinese skill that has an English word and its translation too scores for the better of the two.
    const current = concept.isTranslated && concept.kind === WORD ? order - 1 : order
    const values = valuesOf(concept)
    for (const { id, worth } of concept.spellings) {
      const entries = postings.of(id)
      const [ifSpaced, ifUnspaced] = [(values[0] * worth) / FULL_WEIGHT, (values[1] * worth) / FULL_WEIGHT]
      for (let at = 0; at < entries.length; at++) {
        const position = positionIn(entries[at]!)
        const gain = weightIn(entries[at]!) * (languages.isUnspaced[position] ? ifUnspaced : ifSpaced)
        const before = lastMatched[position] === current ? added[position]! : 0
        if (gain <= before) continue
        scores[position]! += gain - before
        added[position] = gain
        lastMatched[position] = current
      }
    }
  })
  favourOwnLanguage(scores, languages.isUnspaced, Number(isUnspaced))
  return scores
}

/** Translation is guesswork, so it must not crowd out a good match in the query's own language. */
function favourOwnLanguage(scores: Float32Array, languageOf: Uint8Array, own: number): void {
  const best = [0, 0]
  for (let at = 0; at < scores.length; at++) best[languageOf[at]!] = Math.max(best[languageOf[at]!]!, scores[at]!)
  const lead = best[1 - own]! / (best[own] || Number.MIN_VALUE)
  const share = Math.sqrt(Math.min(1, lead / CLEAR_LEAD))
  for (let at = 0; at < scores.length; at++) if (languageOf[at] !== own) scores[at]! *= share
}
