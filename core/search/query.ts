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

export interface Query { text: string; terms: QueryTerm[] }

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

/** With `asYouType`, the last word may be unfinished. */
export function parseQuery(engine: Engine, query: string, asYouType: boolean): Query {
  const text = fold(query.length > HEAD_CHARS + TAIL_CHARS ? `${query.slice(0, HEAD_CHARS)}\n${query.slice(-TAIL_CHARS)}` : query)
  // In `做个ppt`, the Chinese is only the frame of the request, and must not outweigh its subject.
  const isMixed = /[a-z]{2}/.test(text)
  const terms = new Map<number, QueryTerm>()
  const repeats = new Map<number, number>()
  forEachTerm(text, (id, kind, start, end) => {
    if (isMixed && kind === 'character' && STOP_CHARACTERS.has(text[start]!)) return
    repeats.set(id, (repeats.get(id) ?? 0) + 1)
    const boost = (/^\d+$/.test(text.slice(start, end)) ? NUMBER_BOOST : KIND_BOOST[kind]) * earlyBoost(terms.size)
    if (!terms.has(id)) terms.set(id, { id, kind, boost, start, end })
  })

  const typed = [...terms.values()]
  const addStandIns = (standsFor: QueryTerm, ids: number[], share: number, end = standsFor.end): void => {
    for (const id of ids) if (!terms.has(id)) terms.set(id, { ...standsFor, id, boost: standsFor.boost * share, end, standsFor })
  }
  const isShort = typed.filter(({ kind }) => kind === 'word').length <= MAX_CORRECTED_WORDS
  for (const term of typed) {
    term.boost *= repeats.get(term.id)! ** REPEAT_POWER
    const translation = translate(text, term.id, term.start, term.end)
    addStandIns(term, translation.ids, TRANSLATION_BOOST, translation.end)
    const synonyms = synonymsOf(term.id)
    addStandIns(term, synonyms, GUESS_BOOST)
    if (isMixed && (term.kind === 'character' || term.kind === 'bigram')) term.boost *= ownRarityShare(engine, term.id)
    const isKnown = translation.ids.length > 0 || synonyms.length > 0 || engine.rarity(term.id) > 0
    if (isShort && term.kind === 'word' && !isKnown) {
      addStandIns(term, corrections(engine, text.slice(term.start, term.end)).flatMap(termIds), GUESS_BOOST)
    }
  }

  const unfinished = asYouType ? /[a-z\d]+$/.exec(text) : null
  if (unfinished) {
    // The start of a word may be a stop word, as `do` is on the way to `docker`.
    const last = typed.find(({ kind, start }) => kind === 'word' && start === unfinished.index)
      ?? { id: 0, kind: 'word', boost: 1, start: unfinished.index, end: text.length }
    addStandIns(last, completions(engine, unfinished[0]).flatMap(termIds), GUESS_BOOST)
  }
  return { text, terms: [...terms.values()] }
}
