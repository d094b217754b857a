import { STOP_CHARACTERS } from '../stop-words.ts'
import type { Engine, WeightedTerm } from './engine.ts'
import { synonymsOf, translate } from './glossary.ts'
import { completions, corrections } from './spelling.ts'
import {
  BIGRAM,
  CHARACTER,
  normalise,
  PHRASE,
  readTerms,
  termIds,
  type TermKind,
  type TermSink,
  UNSPACED_SCRIPT,
  WORD,
} from './terms.ts'

export interface QueryTerm extends WeightedTerm {
  kind: TermKind
  /** The term's first position in the query's `text`. */
  start: number
  end: number
  /** For a translation, synonym, completion or correction: the typed term that it stands in for. */
  standsFor: QueryTerm | undefined
}

export interface Query {
  text: string
  /** In the text's order, each typed term followed by its stand-ins. */
  terms: QueryTerm[]
}

const KIND_BOOST: Record<TermKind, number> = { [WORD]: 1, [BIGRAM]: 1, [PHRASE]: 0.6, [CHARACTER]: 0.45 }
const NUMBER_BOOST = 0.5
const REPEAT_POWER = 0.4
const TRANSLATION_BOOST = 0.45
const GUESS_BOOST = 0.7
const SCRIPT_DISCOUNT = 0.7
/** A long prompt says what it wants at its start or its end, around whatever was pasted. */
const HEAD_CHARS = 1500
const TAIL_CHARS = 500
/** In a longer query an unknown word is seldom a typo, and the other words find the skill anyway. */
const MAX_CORRECTED_WORDS = 4

/** Prompts usually start with their subject. */
function earlyBoost(order: number): number {
  return 1 + 0.5 / (1 + order / 16)
}

/** Among English skills even the commonest Chinese word is rare. This factor removes part of the rarity due to the script. */
function ownRarityShare(engine: Engine, id: number): number {
  return 1 - SCRIPT_DISCOUNT * Math.min(1, engine.rarity(UNSPACED_SCRIPT) / (engine.rarity(id) || 1))
}

class TypedTerms implements TermSink {
  readonly found = new Map<number, { term: QueryTerm; repeats: number }>()

  add(id: number, kind: TermKind, start: number, end: number): void {
    const known = this.found.get(id)
    if (known) known.repeats++
    else
      this.found.set(id, { term: { id, kind, boost: earlyBoost(this.found.size), start, end, standsFor: undefined }, repeats: 1 })
  }
}

function typedTerms(text: string): QueryTerm[] {
  const typed = new TypedTerms()
  readTerms(text, typed)
  return Array.from(typed.found.values(), ({ term, repeats }) => {
    const isNumber = term.kind === WORD && /^\d+$/.test(text.slice(term.start, term.end))
    term.boost *= (isNumber ? NUMBER_BOOST : KIND_BOOST[term.kind]) * (repeats > 1 ? repeats ** REPEAT_POWER : 1)
    return term
  })
}

/** With `asYouType`, the last word may be unfinished. */
export function parseQuery(engine: Engine, query: string, asYouType: boolean): Query {
  const isLong = query.length > HEAD_CHARS + TAIL_CHARS
  const text = normalise(isLong ? `${query.slice(0, HEAD_CHARS)}\n${query.slice(-TAIL_CHARS)}` : query).toLowerCase()
  // In `做个ppt`, the Chinese is only the frame of the request, and must not outweigh its subject.
  const isMixed = /[a-z]{2}/.test(text)
  const typed = typedTerms(text).filter(
    ({ kind, start }) => !(isMixed && kind === CHARACTER && STOP_CHARACTERS.has(text[start]!)),
  )
  const isShort = typed.filter(({ kind }) => kind === WORD).length <= MAX_CORRECTED_WORDS
  const unfinished = asYouType ? /(?<![a-z\d])[a-z\d]+$/.exec(text) : null

  const terms: QueryTerm[] = []
  const taken = new Set(typed.map(({ id }) => id))
  function standIn(standsFor: QueryTerm, ids: number[], share: number, end = standsFor.end): void {
    for (const id of ids) {
      if (!taken.has(id))
        terms.push({ id, kind: standsFor.kind, boost: standsFor.boost * share, start: standsFor.start, end, standsFor })
      taken.add(id)
    }
  }

  const last = typed.find(({ kind, start }) => kind === WORD && start === unfinished?.index)
  // A whole word is searched as it is, so that the editor ranks a query as the CLI and the agent do.
  const isWhole = last ? engine.rarity(last.id) > 0 : !isShort
  const completed = unfinished && !isWhole ? completions(engine, unfinished[0]).flatMap(termIds) : []
  for (const term of typed) {
    terms.push(term)
    const translation = translate(text, term.id, term.start)
    const synonyms = synonymsOf(term.id)
    if (translation) standIn(term, translation.ids, TRANSLATION_BOOST, Math.max(term.end, term.start + translation.length))
    if (synonyms) standIn(term, synonyms, GUESS_BOOST)
    if (!translation && !synonyms && isShort && term.kind === WORD && engine.rarity(term.id) === 0)
      standIn(term, corrections(engine, text.slice(term.start, term.end)).flatMap(termIds), GUESS_BOOST)
    if (term === last) standIn(term, completed, GUESS_BOOST)
    if (isMixed && (term.kind === CHARACTER || term.kind === BIGRAM)) term.boost *= ownRarityShare(engine, term.id)
  }
  // An unfinished word may look like a stop word: `do` is the start of `docker`.
  if (unfinished && !last)
    standIn(
      { id: 0, kind: WORD, boost: 1, start: unfinished.index, end: text.length, standsFor: undefined },
      completed,
      GUESS_BOOST,
    )
  return { text, terms }
}
