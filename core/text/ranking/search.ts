import { chanceFrom, type Clues, cluesOf } from './chance.ts'
import { coverageMeter, matchedTermsOf, weightsOf } from './coverage.ts'
import { rank, type Ranked, type Ranking } from './rank.ts'
import type { Searchable, SkillIndex } from './skill-index.ts'
import { isKeywords, isSmallTalk } from './small-talk.ts'

export interface SearchOptions {
  maxResults?: number
  /** A confident hit needs this share of the query's terms, and `scoreRatio` of the top score. */
  minCoverage?: number
  scoreRatio?: number
  /** An approximate hit needs this share. */
  approxMinCoverage?: number
  /** The last word may be unfinished. */
  asYouType?: boolean
}

export interface Hit<S extends Searchable = Searchable> {
  name: string
  description: string
  confident: boolean
  match: 'confident' | 'approximate' | 'weak'
  /** How likely it is that this is the skill that the query is for, from 0 to 1. */
  chance: number
  /** Comparable only between the hits of one search. */
  score: number
  coverage: number
  /** It has a fair share of the query's words. It can still be weak, if another skill fits far better. */
  isRelated: boolean
  /** The query's words that the skill has. */
  matchedTerms: string[]
  /** The object that was indexed. */
  skill: S
}

const CONFIDENT_CHANCE = 0.78
/** Enough for a skill that has every keyword. Below it, the keywords are too common to single out a few skills. */
const KEYWORD_CHANCE = 0.15
const APPROXIMATE_CHANCE = 0.01
/** The chance of a skill whose name is the query, or that served the same request before. */
const KNOWN_CHANCE = 0.95
/** No skill has all the words of a long prompt, so the options' shares are taken of this many at most. */
const MAX_TERMS_NEEDED = 8
const ALL_TERMS = 0.9

interface Examined extends Ranked {
  weights: Uint8Array
  coverage: number
  /** The coverage that the options are compared with. */
  neededCoverage: number
  clues: Clues
}

/** Gathers what is known of the first `count` skills of a ranking. */
export function examine({ engine }: SkillIndex, { query, ranked }: Ranking, count: number): Examined[] {
  const first = ranked.slice(0, count)
  const rows = weightsOf(
    engine,
    query.concepts,
    first.map(({ position }) => position),
  )
  const meter = coverageMeter(query)
  const [best = 0, second = 0] = ranked.map(({ score }) => score).sort((a, b) => b - a)
  return first.map((hit, row) => {
    const weights = rows[row]!
    const coverage = hit.isExact ? 1 : meter.of(weights)
    const isUnspaced = engine.languages.isUnspaced[hit.position] === 1
    const rivalScore = hit.score === best ? second : best
    const clues = cluesOf(query, { ...hit, weights, isUnspaced, rivalScore })
    return { ...hit, weights, coverage, neededCoverage: coverage * Math.max(1, meter.asked / MAX_TERMS_NEEDED), clues }
  })
}

/** Labels the first `maxResults` skills of a ranking, which should have at least one more, to compare the first with. */
export function hitsOf<S extends Searchable>(index: SkillIndex<S>, ranking: Ranking, options: SearchOptions): Hit<S>[] {
  const { maxResults = 8, minCoverage = 0.5, scoreRatio = 0.3, approxMinCoverage = 0.25 } = options
  const { typed, query, ranked } = ranking
  const topScore = ranked.reduce((top, { score }) => Math.max(top, score), 0)
  const isChat = isSmallTalk(typed)
  const hasKeywords = isKeywords(typed)

  return examine(index, ranking, maxResults).map((hit) => {
    const { score, coverage, neededCoverage } = hit
    const skill = index.skills[hit.position]!
    const isKnown = hit.isExact || hit.isRepeat
    const chance = isKnown ? KNOWN_CHANCE : isChat ? 0 : chanceFrom(hit.clues)
    // Keywords ask for every skill on a subject, and not for one skill. A translation has too many senses to count by itself.
    const isOnSubject = hasKeywords && (hit.nameShare > 0 || !(isChat || hit.clues.translated))
    const isLikely = chance >= (isOnSubject && coverage >= ALL_TERMS ? KEYWORD_CHANCE : CONFIDENT_CHANCE)
    const confident = isKnown || (isLikely && neededCoverage >= minCoverage && score >= scoreRatio * topScore)
    const isRelated = confident || neededCoverage >= approxMinCoverage
    const isPossible = isRelated && (chance >= APPROXIMATE_CHANCE || isOnSubject)
    return {
      name: skill.name,
      description: skill.description,
      confident,
      match: confident ? 'confident' : isPossible ? 'approximate' : 'weak',
      chance,
      score: isKnown ? topScore : score,
      coverage,
      isRelated,
      matchedTerms: matchedTermsOf(query, hit.weights),
      skill,
    }
  })
}

/** Ranks skills for a query or a whole prompt, best first. Weak hits are labelled, never left out. */
export function searchSkills<S extends Searchable>(index: SkillIndex<S>, text: string, options: SearchOptions = {}): Hit<S>[] {
  const { maxResults = 8, asYouType = false } = options
  return hitsOf(index, rank(index, text, maxResults + 1, asYouType), options)
}
