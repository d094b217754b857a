import { chineseWordsIn } from './chinese-words.ts'
import { type Concept, spelledAs } from './concept.ts'
import { chineseFor, englishFor } from './dictionary.ts'
import type { Engine } from './engine.ts'
import { inGlossary } from './glossary.ts'
import { BIGRAM, CHARACTER, stemOf, termIds, WORD } from './terms.ts'

/** How likely the dictionary's first sense is to be meant, where the glossary has the word too. */
const BESIDE_GLOSSARY = 0.5
/** How fast later senses become less likely. */
const SENSE_DECAY = 0.6
/** The odds of each word of a sense that has several. */
const PART_OF_SENSE = 0.5
/** Further glosses cost time and change next to nothing. */
const MAX_SPELLINGS = 4
const ONE_CHARACTER_BOOST = 0.6

/** A word's translations, with how likely each is to be meant. */
function glossesOf(fromGlossary: string[], fromDictionary: string[]): [gloss: string, odds: number][] {
  const first = fromGlossary.length > 0 ? BESIDE_GLOSSARY : 1
  return [
    ...fromGlossary.map((gloss): [string, number] => [gloss, 1]),
    ...fromDictionary.map((gloss, rank): [string, number] => [gloss, first / (1 + SENSE_DECAY * rank)]),
  ]
}

/** Weighs a word's glosses by how much the skills use each. By rarity alone, a far-fetched gloss would beat the usual one. */
function weigh(engine: Engine, oddsById: Map<number, number>, isUnspaced: boolean): Pick<Concept, 'spellings' | 'rarity'> {
  const used = [...oddsById]
    .filter(([id]) => engine.has(id))
    .map(([id, odds]) => ({ id, odds, likelihood: odds * Math.sqrt(engine.usage(id, isUnspaced)) }))
  const scale = Math.max(...used.map(({ odds }) => odds)) / Math.max(...used.map(({ likelihood }) => likelihood))
  const spellings = used.map(({ id, likelihood }) => ({ id, worth: scale * likelihood * engine.rarity(id, isUnspaced) }))
  return spelledAs(spellings.sort((a, b) => b.worth - a.worth).slice(0, MAX_SPELLINGS))
}

function inEnglish(word: string): Map<number, number> {
  const terms = new Map<number, number>()
  for (const [gloss, odds] of glossesOf(inGlossary(word), englishFor(word))) {
    const ids = termIds(gloss)
    for (const id of ids) terms.set(id, Math.max(terms.get(id) ?? 0, ids.length > 1 ? odds * PART_OF_SENSE : odds))
  }
  return terms
}

/** The Chinese words of a query's text, as English skills would say them. */
export function toEnglish(engine: Engine, text: string, boostAt: (start: number) => number): Concept[] {
  const concepts = new Map<string, Concept>()
  for (const { word, start, end } of chineseWordsIn(text)) {
    const glosses = inEnglish(word)
    if (glosses.size === 0 || concepts.has(word)) continue
    const kind = word.length > 1 ? BIGRAM : CHARACTER
    const boost = boostAt(start) * (kind === BIGRAM ? 1 : ONE_CHARACTER_BOOST)
    concepts.set(word, { kind, start, end, boost, isTranslated: true, ...weigh(engine, glosses, false) })
  }
  return [...concepts.values()]
}

/** A typed English word as Chinese skills would say it, if the dictionary has it. */
export function toChinese(engine: Engine, text: string, typed: Concept): Concept | undefined {
  const word = text.slice(typed.start, typed.end)
  if (typed.kind !== WORD || !/^[a-z]{2,30}$/.test(word)) return undefined
  const stem = stemOf(word)
  const oddsById = new Map<number, number>()
  for (const [gloss, odds] of glossesOf(inGlossary(stem), chineseFor(stem))) {
    // A longer word is several bigrams, of which the rarest stands for it.
    const [id] = termIds(gloss).sort((a, b) => engine.usage(a, true) - engine.usage(b, true))
    if (id !== undefined && !oddsById.has(id)) oddsById.set(id, odds)
  }
  return oddsById.size > 0 ? { ...typed, isTranslated: true, ...weigh(engine, oddsById, true) } : undefined
}
