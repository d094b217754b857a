import type { Concept } from './concept.ts'
import type { Engine } from './engine.ts'
import { positionIn, weightIn } from './postings.ts'
import type { Query } from './query.ts'
import { valuesOf } from './scores.ts'
import { BIGRAM, CHARACTER, PHRASE, WORD } from './terms.ts'

/** The weight from which a term counts in full. A passing mention in a long body counts for less. */
const SOLID_WEIGHT = 60
/** A query in two languages often says one thing twice. Matching one language is enough if it has this share of the query. */
const HALF = 1 / 3

/** For each of the skills at `positions`, its weight for each concept. */
export function weightsOf(
  { postings, languages }: Engine,
  concepts: readonly Concept[],
  positions: readonly number[],
): Uint8Array[] {
  const rows = positions.map(() => new Uint8Array(concepts.length))
  const rowOf = new Int32Array(postings.skillCount).fill(-1)
  positions.forEach((position, row) => (rowOf[position] = row))
  concepts.forEach((concept, column) => {
    const values = valuesOf(concept)
    for (const { id, worth } of concept.spellings) {
      const entries = postings.of(id)
      for (let at = 0; at < entries.length; at++) {
        const position = positionIn(entries[at]!)
        const row = rowOf[position]!
        if (row >= 0 && values[languages.isUnspaced[position]!]! > 0)
          rows[row]![column] = Math.max(rows[row]![column]!, Math.ceil(worth * weightIn(entries[at]!)))
      }
    }
  })
  return rows
}

export interface CoverageMeter {
  /** How many terms the query has. */
  asked: number
  /** The share of them that a skill has, from its weight for each concept. */
  of(weights: Uint8Array): number
}

/** Chinese is counted in characters, two to a term: bigrams that straddle two words would count against every skill. */
export function coverageMeter({ text, concepts }: Query): CoverageMeter {
  const inBigram = new Set<number>()
  const words: number[] = []
  const characters: number[] = []
  for (const { kind, start, isTranslated } of concepts) {
    if (isTranslated || kind === PHRASE) continue
    if (kind === BIGRAM) inBigram.add(start).add(start + 1)
    else (kind === WORD ? words : characters).push(start)
  }
  const counts = concepts.map(
    ({ kind, start, isTranslated }) => isTranslated || (kind !== PHRASE && !(kind === CHARACTER && inBigram.has(start))),
  )
  const asked = words.length + characters.length / 2
  const credits = new Uint8Array(text.length)
  const found = (starts: number[]): number => starts.reduce((sum, start) => sum + credits[start]!, 0) / SOLID_WEIGHT

  function of(weights: Uint8Array): number {
    if (asked === 0) return 0
    credits.fill(0)
    concepts.forEach(({ start, end }, column) => {
      if (weights[column] === 0 || !counts[column]) return
      for (let at = start; at < end; at++) credits[at] = Math.max(credits[at]!, Math.min(SOLID_WEIGHT, weights[column]!))
    })
    const wordsFound = found(words)
    const charactersFound = found(characters)
    return Math.max(
      (wordsFound + charactersFound / 2) / asked,
      words.length >= asked * HALF ? wordsFound / words.length : 0,
      characters.length / 2 >= asked * HALF ? charactersFound / characters.length : 0,
    )
  }
  return { asked, of }
}

/** The parts of the query that a skill matches, in the query's order. */
export function matchedTermsOf({ text, concepts }: Query, weights: Uint8Array): string[] {
  const matched = concepts.filter((_, column) => weights[column]! > 0).sort((a, b) => a.start - b.start)
  const joined: { start: number; end: number }[] = []
  for (const { kind, start, end } of matched) {
    if (kind !== WORD && kind !== BIGRAM) continue
    const last = joined.at(-1)
    if (last && start < last.end) last.end = Math.max(last.end, end)
    else joined.push({ start, end })
  }
  return [...new Set((joined.length > 0 ? joined : matched).map(({ start, end }) => text.slice(start, end)))]
}
