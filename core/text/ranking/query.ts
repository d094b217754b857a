import { type Concept, spelledAs } from './concept.ts'
import { emphasisIn } from './emphasis.ts'
import type { Engine } from './engine.ts'
import { synonymsOf } from './glossary.ts'
import { blankChat } from './small-talk.ts'
import { completions, corrections } from './spelling.ts'
import { STOP_CHARACTERS } from './stop-words.ts'
import {
  BIGRAM,
  CHARACTER,
  isUnspaced,
  normalise,
  PHRASE,
  readTerms,
  termIds,
  type TermKind,
  type TermSink,
  WORD,
} from './terms.ts'
import { toChinese, toEnglish } from './translation.ts'

export interface Query {
  text: string
  /** The typed terms in the text's order, each English word followed by its Chinese. The English for Chinese words comes last. */
  concepts: Concept[]
  /** Whether it is written in Chinese, or another script without spaces. */
  isUnspaced: boolean
}

interface TypedTerm {
  id: number
  kind: TermKind
  start: number
  end: number
  /** Where each of its mentions starts. */
  mentions: number[]
}

const KIND_BOOST: Record<TermKind, number> = { [WORD]: 1, [BIGRAM]: 0.8, [PHRASE]: 0.45, [CHARACTER]: 0.5 }
const NUMBER_BOOST = 0.5
const CHAT_BOOST = 0.4
const REPEAT_POWER = 0.25
const GUESS_WORTH = 0.7
/** A long prompt says what it wants at its start or its end, around whatever was pasted. */
const HEAD_CHARS = 1500
const TAIL_CHARS = 500
/** In a longer query an unknown word is seldom a typo, and the other words find the skill anyway. */
const MAX_CORRECTED_WORDS = 4

class TypedTerms implements TermSink {
  readonly found = new Map<number, TypedTerm>()

  add(id: number, kind: TermKind, start: number, end: number): void {
    const known = this.found.get(id)
    if (known) known.mentions.push(start)
    else this.found.set(id, { id, kind, start, end, mentions: [start] })
  }
}

function typedTerms(text: string): TypedTerm[] {
  const typed = new TypedTerms()
  readTerms(text, typed)
  // In `做个ppt`, the Chinese is only the frame of the request, and must not outweigh its subject.
  const isMixed = /[a-z]{2}/.test(text)
  const isFrame = ({ kind, start, end }: TypedTerm): boolean =>
    isUnspaced(kind) && [...text.slice(start, end)].every((character) => STOP_CHARACTERS.has(character))
  return [...typed.found.values()].filter((term) => !(isMixed && isFrame(term)))
}

/** Prompts usually start with their subject. */
function earlyBoost(order: number): number {
  return 1 + 0.3 / (1 + order / 16)
}

/** A typed term with the synonyms, completions or corrections that may stand in for it. */
function withGuesses(engine: Engine, typed: TypedTerm, guesses: number[]): Pick<Concept, 'spellings' | 'rarity'> {
  const known = [...new Set([typed.id, ...guesses])].filter((id) => engine.has(id))
  return spelledAs(
    known.map((id) => ({ id, worth: engine.rarity(id, isUnspaced(typed.kind)) * (id === typed.id ? 1 : GUESS_WORTH) })),
  )
}

/** With `asYouType`, the last word may be unfinished. */
export function parseQuery(engine: Engine, query: string, asYouType: boolean): Query {
  const isLong = query.length > HEAD_CHARS + TAIL_CHARS
  const text = normalise(isLong ? `${query.slice(0, HEAD_CHARS)}\n${query.slice(-TAIL_CHARS)}` : query).toLowerCase()
  const withoutChat = blankChat(text)
  const emphasis = emphasisIn(text)
  const boostAt = (start: number): number => emphasis[start]! * (withoutChat[start] === text[start] ? 1 : CHAT_BOOST)
  const typed = typedTerms(text)
  const isShort = typed.filter(({ kind }) => kind === WORD).length <= MAX_CORRECTED_WORDS
  const unfinished = asYouType ? /(?<![a-z\d])[a-z\d]+$/.exec(text) : null
  let last = typed.find(({ kind, start }) => kind === WORD && start === unfinished?.index)
  // An unfinished word may look like a stop word: `do` is the start of `docker`.
  if (unfinished && !last && isShort)
    typed.push((last = { id: 0, kind: WORD, start: unfinished.index, end: text.length, mentions: [unfinished.index] }))

  function guessesFor(term: TypedTerm): number[] {
    if (term.kind !== WORD) return []
    const synonyms = synonymsOf(term.id) ?? []
    // A whole word is searched as it is, so that the editor ranks a query as the CLI and the agent do.
    if (engine.has(term.id)) return synonyms
    const word = text.slice(term.start, term.end)
    const corrected = isShort && synonyms.length === 0 ? corrections(engine, word) : []
    return [...synonyms, ...[...corrected, ...(term === last ? completions(engine, word) : [])].flatMap(termIds)]
  }

  const concepts = typed.map((term, order): Concept => {
    const { kind, start, end, mentions } = term
    const isNumber = kind === WORD && /^\d+$/.test(text.slice(start, end))
    const mentionBoost = Math.max(...mentions.map(boostAt)) * mentions.length ** REPEAT_POWER
    const boost = earlyBoost(order) * (isNumber ? NUMBER_BOOST : KIND_BOOST[kind]) * mentionBoost
    return { kind, start, end, boost, isTranslated: false, ...withGuesses(engine, term, guessesFor(term)) }
  })
  // The dictionary is loaded only if there are skills in the other language.
  const { spacedCount, unspacedCount } = engine.languages
  const withChinese = concepts.flatMap((concept) => {
    const chinese = unspacedCount > 0 && toChinese(engine, text, concept)
    return chinese ? [concept, chinese] : [concept]
  })
  // Each Chinese character makes two terms.
  const english = spacedCount > 0 ? toEnglish(engine, text, (start) => earlyBoost(2 * start) * boostAt(start)) : []
  const countOf = (wanted: TermKind): number => typed.filter(({ kind }) => kind === wanted).length
  return { text, concepts: [...withChinese, ...english], isUnspaced: countOf(BIGRAM) > countOf(WORD) / 2 }
}
