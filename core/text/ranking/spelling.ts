import SearchableMap from 'minisearch/SearchableMap'
import type { Engine } from './engine.ts'
import { wordAt } from './terms.ts'

const MAX_GUESSES = 12
const vocabularies = new WeakMap<Engine, Map<string, SearchableMap<true>>>()

function wordsStartingWith(initial: string, { postings }: Engine): SearchableMap<true> {
  const words = new Set<string>()
  for (const { segment } of postings.segments) {
    const summaries = segment.summaries.toString()
    for (let at = summaries.indexOf(initial); at >= 0; at = summaries.indexOf(initial, at + 1)) {
      const word = wordAt(summaries, at)
      if (word) words.add(word)
    }
  }
  const vocabulary = new SearchableMap<true>()
  for (const word of words) vocabulary.set(word, true)
  return vocabulary
}

/** The words with the same first letter as `word`. Built one letter at a time, so no keystroke waits for all words. */
function vocabularyFor(engine: Engine, word: string): SearchableMap<true> {
  const byInitial = vocabularies.get(engine) ?? new Map<string, SearchableMap<true>>()
  vocabularies.set(engine, byInitial)
  const initial = word.charAt(0)
  if (!byInitial.has(initial)) byInitial.set(initial, wordsStartingWith(initial, engine))
  return byInitial.get(initial)!
}

/** The shortest words of names and descriptions that start with `prefix`. */
export function completions(engine: Engine, prefix: string): string[] {
  return [...vocabularyFor(engine, prefix).atPrefix(prefix).keys()].sort((a, b) => a.length - b.length).slice(0, MAX_GUESSES)
}

/** Guesses for a word that no skill has: longer words that start with it, or else words that are a typo away. */
export function corrections(engine: Engine, word: string): string[] {
  if (word.length < 4 || word.length > 30 || /\d/.test(word)) return []
  const longer = completions(engine, word)
  if (longer.length > 0 || word.length < 6) return longer
  return [
    ...vocabularyFor(engine, word)
      .fuzzyGet(word, word.length < 9 ? 1 : 2)
      .keys(),
  ].slice(0, MAX_GUESSES)
}
