import type { Query, QueryTerm } from './query.ts'
import { BIGRAM, CHARACTER, PHRASE, WORD } from './terms.ts'

/** The weight from which a term counts in full. A passing mention in a long body counts for less. */
const SOLID_WEIGHT = 60
/** A query in two languages often says one thing twice. Matching one language is enough if it has this share of the query. */
const HALF = 1 / 3

/**
 * Measures the share of a query's terms that a skill has, from its weight for each of `columns`. Chinese is counted in
 * characters, two to a term: bigrams that straddle two words would count against every skill.
 */
export function coverageMeter({ text, terms }: Query, columns: readonly QueryTerm[]): (weights: Uint8Array) => number {
  const inBigram = new Set<number>()
  const words: number[] = []
  const characters: number[] = []
  for (const { kind, start, standsFor } of terms) {
    if (kind === BIGRAM) inBigram.add(start).add(start + 1)
    else if (!standsFor && kind !== PHRASE) (kind === WORD ? words : characters).push(start)
  }
  const counts = columns.map(({ kind, start }) => kind !== PHRASE && !(kind === CHARACTER && inBigram.has(start)))
  const asked = words.length + characters.length / 2
  const credits = new Uint8Array(text.length)
  const found = (starts: number[]): number => starts.reduce((sum, start) => sum + credits[start]!, 0) / SOLID_WEIGHT

  return (weights) => {
    if (asked === 0) return 0
    credits.fill(0)
    for (let column = 0; column < columns.length; column++) {
      if (weights[column] === 0 || !counts[column]) continue
      const { start, end } = columns[column]!
      for (let at = start; at < end; at++) credits[at] = Math.max(credits[at]!, Math.min(SOLID_WEIGHT, weights[column]!))
    }
    const wordsFound = found(words)
    const charactersFound = found(characters)
    return Math.max(
      (wordsFound + charactersFound / 2) / asked,
      words.length >= asked * HALF ? wordsFound / words.length : 0,
      characters.length / 2 >= asked * HALF ? charactersFound / characters.length : 0,
    )
  }
}

/** The parts of the query that a skill matches, in the query's order. */
export function matchedTermsOf(text: string, columns: readonly QueryTerm[], weights: Uint8Array): string[] {
  const matched = columns.filter((_, column) => weights[column]! > 0)
  const joined: { start: number; end: number }[] = []
  for (const { kind, start, end } of matched) {
    if (kind !== WORD && kind !== BIGRAM) continue
    const last = joined.at(-1)
    if (last && start < last.end) last.end = Math.max(last.end, end)
    else joined.push({ start, end })
  }
  const stretches = (joined.length > 0 ? joined : matched).map(({ start, end }) => text.slice(start, end))
  return stretches.filter((stretch, at) => stretches.indexOf(stretch) === at)
}
