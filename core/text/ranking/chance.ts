import { FULL_WEIGHT } from './analysis.ts'
import type { Query } from './query.ts'
import { TERMS_PER_CHINESE_WORD, valuesOf } from './scores.ts'
import { isUnspaced, PHRASE } from './terms.ts'

/** What is known of one hit. */
export interface Observed {
  /** The skill's weight for each concept of the query. */
  weights: Uint8Array
  isUnspaced: boolean
  score: number
  /** The best score among the other skills. */
  rivalScore: number
  nameShare: number
}

/** The weight of a term that is in the name or description, or all over the body. */
const PROMINENT_WEIGHT = 100

/** How a question about the world, or about the agent, is put. In a query's text, `是什么` has become `是,`. */
const QUESTION = /^(?:what|who|why|when|where|which|is|are|do|does|did|how (?!do|can|should|to))\b|[谁哪几]|多少|是,/

/** A logistic regression on the clues below. `test/bench/search/fit-chance.ts` fits it, on prompts with and without a skill. */
const FIT = {
  base: 2.65,
  evidence: 1.28,
  share: 1.9,
  prominent: -1.13,
  phrases: -0.85,
  lead: 3.41,
  lag: -5.48,
  name: 0.74,
  translated: -1.39,
  chinese: 1.04,
  inName: 2.74,
  brevity: -6.88,
  question: -1.96,
}

export type Clues = typeof FIT

/** No clue depends on a skill's subject, and evidence is counted in rare words, so that the fit holds in any library. */
export function cluesOf(query: Query, hit: Observed): Clues {
  let [possible, evidence, prominent, phrases] = [0, 0, 0, 0]
  query.concepts.forEach((concept, column) => {
    const weight = hit.weights[column]!
    const isChinese = isUnspaced(concept.kind)
    const value = valuesOf(concept)[Number(hit.isUnspaced)]! / (isChinese ? TERMS_PER_CHINESE_WORD : 1)
    const gain = (value * weight) / FULL_WEIGHT
    evidence += gain
    if (weight >= PROMINENT_WEIGHT) prominent += gain
    // Each word is asked for once: as typed, or for an English skill in English.
    if (concept.kind === PHRASE) phrases += gain
    else if (concept.isTranslated === (isChinese && !hit.isUnspaced)) possible += value
  })
  const lead = Math.log((hit.score + 0.01) / (hit.rivalScore + 0.01))
  return {
    base: 1,
    evidence: Math.log(evidence + 0.05),
    share: Math.log(Math.min(1, evidence / (possible || 1)) + 0.01),
    prominent: Math.log1p(prominent),
    phrases: Math.log1p(phrases),
    lead: Math.min(0.7, Math.max(0, lead)),
    lag: Math.max(0, -lead),
    name: hit.nameShare,
    translated: Number(hit.isUnspaced !== query.isUnspaced),
    chinese: Number(query.isUnspaced),
    inName: Number(hit.nameShare > 0) / (1 + possible),
    brevity: 1 / (1 + possible),
    question: Number(QUESTION.test(query.text)) / (1 + possible),
  }
}

/** How likely it is that the skill is the one that the query is for, from 0 to 1. */
export function chanceFrom(clues: Clues): number {
  let logOdds = 0
  for (const name of Object.keys(FIT) as (keyof Clues)[]) logOdds += FIT[name] * clues[name]
  return 1 / (1 + Math.exp(-logOdds))
}
