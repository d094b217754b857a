import SearchableMap from 'minisearch/SearchableMap'
import type { Engine } from './engine.ts'

const MAX_GUESSES = 12
const vocabularies = new WeakMap<Engine, SearchableMap<true>>()

/** Made on the first query that needs it, which most never do. */
function vocabularyOf(engine: Engine): SearchableMap<true> {
  let vocabulary = vocabularies.get(engine)
  if (!vocabulary) {
    const words = new Set<string>()
    for (const segment of engine.segments) for (const word of segment.words) words.add(word)
    vocabularies.set(engine, vocabulary = new SearchableMap<true>())
    for (const word of words) vocabulary.set(word, true)
  }
  return vocabulary
}

/** The shortest words of names and descriptions that start with `prefix`. */
export function completions(engine: Engine, prefix: string): string[] {
  return [...vocabularyOf(engine).atPrefix(prefix).keys()].sort((a, b) => a.length - b.length).slice(0, MAX_GUESSES)
}

/** What a word that no skill has may have meant: a longer word, or one a slip of the finger away. */
export function corrections(engine: Engine, word: string): string[] {
  if (word.length < 4 || word.length > 30 || /\d/.test(word)) return []
  const longer = completions(engine, word)
  if (longer.length > 0 || word.length < 6) return longer
  return [...vocabularyOf(engine).fuzzyGet(word, word.length < 9 ? 1 : 2).keys()].slice(0, MAX_GUESSES)
}
