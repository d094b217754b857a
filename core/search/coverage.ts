import type { Query, QueryTerm } from './query.ts'

/** The weight from which a term counts in full. A passing mention in a long body counts for less. */
const SOLID_WEIGHT = 60
/** A query in two languages says one thing twice, so either half is enough where it is at least this share. */
const HALF = 1 / 3

interface TermMatch {
  term: QueryTerm
  weight: number
}

/**
 * The share of the query's terms that a skill has. Chinese is counted in characters, two to a term:
 * bigrams that straddle two words would count against every skill.
 */
export function coverageOf({ text, terms }: Query, matches: readonly TermMatch[]): number {
  const credits = new Float32Array(text.length)
  const inBigram = new Set(terms.flatMap(({ kind, start }) => (kind === 'bigram' ? [start, start + 1] : [])))
  for (const { term, weight } of matches) {
    if (term.kind === 'phrase' || (term.kind === 'character' && inBigram.has(term.start))) continue
    for (let at = term.start; at < term.end; at++) credits[at] = Math.max(credits[at]!, Math.min(1, weight / SOLID_WEIGHT))
  }

  const word = { asked: 0, found: 0 }
  const character = { asked: 0, found: 0 }
  for (const { kind, start, standsFor } of terms) {
    if (standsFor || (kind !== 'word' && kind !== 'character')) continue
    const [script, size] = kind === 'word' ? [word, 1] : [character, 0.5]
    script.asked += size
    script.found += size * credits[start]!
  }
  const asked = word.asked + character.asked
  if (asked === 0) return 0
  const halves = [word, character].filter((script) => script.asked >= asked * HALF)
  return Math.max((word.found + character.found) / asked, ...halves.map((script) => script.found / script.asked))
}

/** The stretches of the query that matched, in its order. */
export function matchedTermsOf({ text }: Query, matches: readonly TermMatch[]): string[] {
  const spans = matches
    .map(({ term }) => term)
    .filter(({ kind }) => kind === 'word' || kind === 'bigram')
    .sort((a, b) => a.start - b.start)
  const joined: { start: number; end: number }[] = []
  for (const { start, end } of spans) {
    const last = joined.at(-1)
    if (last && start < last.end) last.end = Math.max(last.end, end)
    else joined.push({ start, end })
  }
  const found = joined.length > 0 ? joined : matches.map(({ term }) => term)
  return [...new Set(found.map(({ start, end }) => text.slice(start, end)))]
}
