import { FULL_WEIGHT } from './analysis.ts'
import { coverageOf, matchedTermsOf } from './coverage.ts'
import type { Engine } from './engine.ts'
import { parseQuery, type QueryTerm } from './query.ts'
import type { Searchable, SkillIndex } from './skill-index.ts'
import { termIds } from './terms.ts'

export interface SearchOptions {
  maxResults?: number
  /** A hit is confident with this share of the query's terms and `scoreRatio` of the top score. */
  minCoverage?: number
  scoreRatio?: number
  /** From this share a hit is approximate, and below it weak. */
  approxMinCoverage?: number
  /** The last word may be unfinished. */
  asYouType?: boolean
}

export interface Hit<S extends Searchable = Searchable> {
  name: string
  description: string
  confident: boolean
  match: 'confident' | 'approximate' | 'weak'
  /** Comparable only between the hits of one search. */
  score: number
  coverage: number
  /** The query's words that the skill has. */
  matchedTerms: string[]
  /** The object that was indexed. */
  skill: S
}

const SPARE_CANDIDATES = 100
const WHOLE_NAME_BOOST = 0.25
const NAMED_BOOST = 0.15

/** The skills that the query calls by name: as the whole query, or with the name's hyphens. */
function namedIn(query: string, skills: readonly Searchable[]): { whole: string; positions: number[] } {
  const whole = query
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/^\//, '')
    .replace(/[\s_]+/g, '-')
  const names = new Set([
    whole,
    ...query
      .toLowerCase()
      .split(/[^a-z\d-]+/)
      .filter((word) => word.includes('-')),
  ])
  const positions: number[] = []
  skills.forEach(({ name }, position) => names.has(name) && positions.push(position))
  return { whole, positions }
}

/** Scores a skill from its weight for each term. A typed term and its stand-ins are one thing asked for, so only their best counts. */
function scorer(engine: Engine, terms: readonly QueryTerm[]): (weights: Uint8Array) => number {
  const worths = terms.map(({ id, boost }) => (boost * engine.rarity(id)) / FULL_WEIGHT)
  const typed = terms.map((term) => term.standsFor ?? term)
  const groups = typed.map((term) => typed.indexOf(term))
  const gains = new Float64Array(terms.length)
  return (weights) => {
    gains.fill(0)
    let score = 0
    for (let at = 0; at < weights.length; at++) {
      const more = worths[at]! * weights[at]! - gains[groups[at]!]!
      if (more <= 0) continue
      gains[groups[at]!]! += more
      score += more
    }
    return score
  }
}

/** Ranks skills for a query or a whole prompt, best first. Weak hits are labelled, never left out. */
export function searchSkills<S extends Searchable>(index: SkillIndex<S>, text: string, options: SearchOptions = {}): Hit<S>[] {
  const { maxResults = 8, minCoverage = 0.5, scoreRatio = 0.3, approxMinCoverage = 0.25, asYouType = false } = options
  const { engine, skills } = index
  const query = parseQuery(engine, text, asYouType)
  const terms = query.terms.filter(({ id }) => engine.rarity(id) > 0)
  const named = namedIn(text, skills)
  const candidates = [...new Set([...named.positions, ...engine.best(terms, maxResults, SPARE_CANDIDATES)])]

  const scoreOf = scorer(engine, terms)
  const asked = new Set(terms.map(({ id }) => id))
  const ranked = engine
    .weights(candidates, terms)
    .map((weights, row) => {
      const skill = skills[candidates[row]!]!
      const nameIds = termIds(skill.name)
      const nameShare = nameIds.filter((id) => asked.has(id)).length / (nameIds.length || 1)
      const boost = 1 + WHOLE_NAME_BOOST * nameShare ** 2 + (row < named.positions.length ? NAMED_BOOST : 0)
      return { skill, weights, score: boost * scoreOf(weights), isExact: skill.name === named.whole }
    })
    .sort((a, b) => Number(b.isExact) - Number(a.isExact) || b.score - a.score || (a.skill.name < b.skill.name ? -1 : 1))

  const topScore = ranked.reduce((top, { score }) => Math.max(top, score), 0)
  return ranked.slice(0, maxResults).map(({ skill, weights, score, isExact }) => {
    const matches = terms.map((term, at) => ({ term, weight: weights[at]! })).filter(({ weight }) => weight > 0)
    const coverage = isExact ? 1 : coverageOf(query, matches)
    const confident = isExact || (coverage >= minCoverage && score >= scoreRatio * topScore)
    const match = confident ? 'confident' : coverage >= approxMinCoverage ? 'approximate' : 'weak'
    const { name, description } = skill
    const matchedTerms = matchedTermsOf(query, matches)
    return { name, description, confident, match, score: isExact ? topScore : score, coverage, matchedTerms, skill }
  })
}
