import type { Engine, WeightedTerm } from './engine.ts'
import { synonymsOf, translate } from './glossary.ts'
import { completions, corrections } from './spelling.ts'
import { STOP_CHARACTERS } from './stop-words.ts'
import { fold, forEachTerm, termIds, type TermKind, UNSPACED_SCRIPT } from './terms.ts'

export interface QueryTerm extends WeightedTerm {
  kind: TermKind
  /** Where it first stands in the query's `text`. */
  start: number
  end: number
  /** For a translation, synonym, completion or correction: the typed term that it stands in for. */
  standsFor?: QueryTerm
}

export interface Query {
  text: string
  terms: QueryTerm[]
}

const KIND_BOOST: Record<TermKind, number> = { word: 1, bigram: 1, phrase: 0.6, character: 0.45 }
const NUMBER_BOOST = 0.5
const REPEAT_POWER = 0.4
const TRANSLATION_BOOST = 0.45
const GUESS_BOOST = 0.7
const SCRIPT_DISCOUNT = 0.7
/** A long prompt says what it wants at its start or its end, around whatever was pasted. */
const HEAD_CHARS = 1500
const TAIL_CHARS = 500
/** In a longer query an unknown word is seldom a slip, and the other words find the skill anyway. */
const MAX_CORRECTED_WORDS = 4

/** Prompts lead with their subject. */
function earlyBoost(order: number): number {
  return 1 + 0.5 / (1 + order / 16)
}

/** Among English skills every Chinese word is rare, the commonest too. This takes back part of what it owes to its script alone. */
function ownRarityShare(engine: Engine, id: number): number {
  return 1 - SCRIPT_DISCOUNT * Math.min(1, engine.rarity(UNSPACED_SCRIPT) / (engine.rarity(id) || 1))
}

function typedTerms(text: string): QueryTerm[] {
  const found = new Map<number, { term: QueryTerm; repeats: number }>()
  forEachTerm(text, (id, kind, start, end) => {
    const boost = (/^\d+$/.test(text.slice(start, end)) ? NUMBER_BOOST : KIND_BOOST[kind]) * earlyBoost(found.size)
    const { term, repeats } = found.get(id) ?? { term: { id, kind, boost, start, end }, repeats: 0 }
    found.set(id, { term, repeats: repeats + 1 })
  })
  return [...found.values()].map(({ term, repeats }) => ({ ...term, boost: term.boost * repeats ** REPEAT_POWER }))
}

function standIns(standsFor: QueryTerm, ids: number[], share: number, end = standsFor.end): QueryTerm[] {
  return ids.map((id) => ({ ...standsFor, id, boost: standsFor.boost * share, end, standsFor }))
}

/** A term's translations and synonyms, or else, for a word that no skill has, what it may have meant. */
function alternativesTo(term: QueryTerm, text: string, engine: Engine, mayCorrect: boolean): QueryTerm[] {
  const translation = translate(text, term.id, term.start, term.end)
  const known = [
    ...standIns(term, translation.ids, TRANSLATION_BOOST, translation.end),
    ...standIns(term, synonymsOf(term.id), GUESS_BOOST),
  ]
  if (known.length > 0 || !mayCorrect || term.kind !== 'word' || engine.rarity(term.id) > 0) return known
  return standIns(term, corrections(engine, text.slice(term.start, term.end)).flatMap(termIds), GUESS_BOOST)
}

function completionsOfLastWord(typed: QueryTerm[], text: string, engine: Engine): QueryTerm[] {
  const unfinished = /[a-z\d]+$/.exec(text)
  if (!unfinished) return []
  // The start of a word may be a stop word, as `do` is on the way to `docker`.
  const last = typed.find(({ kind, start }) => kind === 'word' && start === unfinished.index) ?? {
    id: 0,
    kind: 'word',
    boost: 1,
    start: unfinished.index,
    end: text.length,
  }
  return standIns(last, completions(engine, unfinished[0]).flatMap(termIds), GUESS_BOOST)
}

/** With `asYouType`, the last word may be unfinished. */
export function parseQuery(engine: Engine, query: string, asYouType: boolean): Query {
  const text = fold(query.length > HEAD_CHARS + TAIL_CHARS ? `${query.slice(0, HEAD_CHARS)}\n${query.slice(-TAIL_CHARS)}` : query)
  // In `做个ppt`, the Chinese is only the frame of the request, and must not outweigh its subject.
  const isMixed = /[a-z]{2}/.test(text)
  const typed = typedTerms(text).filter(
    ({ kind, start }) => !(isMixed && kind === 'character' && STOP_CHARACTERS.has(text[start]!)),
  )
  const isShort = typed.filter(({ kind }) => kind === 'word').length <= MAX_CORRECTED_WORDS
  const others = [
    ...typed.flatMap((term) => alternativesTo(term, text, engine, isShort)),
    ...(asYouType ? completionsOfLastWord(typed, text, engine) : []),
  ]
  for (const term of typed) {
    if (isMixed && (term.kind === 'character' || term.kind === 'bigram')) term.boost *= ownRarityShare(engine, term.id)
  }
  const terms = new Map<number, QueryTerm>()
  for (const term of [...typed, ...others]) if (!terms.has(term.id)) terms.set(term.id, term)
  return { text, terms: [...terms.values()] }
}
