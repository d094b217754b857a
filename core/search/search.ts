import { FULL_WEIGHT } from './analysis.ts'
import { coverageOf, matchedTermsOf, type TermMatch } from './coverage.ts'
import { parseQuery, type QueryTerm } from './query.ts'
import { weightAt } from './segment.ts'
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
  const whole = query.normalize('NFKC').trim().toLowerCase().replace(/^\//, '').replace(/[\s_]+/g, '-')
  const names = new Set([whole, ...query.toLowerCase().split(/[^a-z\d-]+/).filter((word) => word.includes('-'))])
  const positions: number[] = []
  skills.forEach(({ name }, position) => names.has(name) && positions.push(position))
  return { whole, positions }
}

/** Ranks skills for a query or a whole prompt, best first. Weak hits are labelled, never left out. */
export function searchSkills<S extends Searchable>(index: SkillIndex<S>, text: string, options: SearchOptions = {}): Hit<S>[] {
  const { maxResults = 8, minCoverage = 0.5, scoreRatio = 0.3, approxMinCoverage = 0.25, asYouType = false } = options
  const { engine, skills, places } = index
  const query = parseQuery(engine, text, asYouType)
  const known = query.terms.map((term) => ({ term, worth: term.boost * engine.rarity(term.id) })).filter(({ worth }) => worth > 0)
  const asked = new Set(query.terms.map(({ id }) => id))
  const named = namedIn(text, skills)
  const candidates = new Set([...named.positions, ...engine.best(known.map(({ term }) => term), maxResults, SPARE_CANDIDATES)])

  const ranked = [...candidates].map((position) => {
    const skill = skills[position]!
    const matches: TermMatch[] = []
    // A typed term and its stand-ins are one thing asked for, so only the best of them counts.
    const gains = new Map<QueryTerm, number>()
    for (const { term, worth } of known) {
      const weight = weightAt(places[position]!, term.id)
      if (weight === 0) continue
      matches.push({ term, weight })
      const typed = term.standsFor ?? term
      gains.set(typed, Math.max(gains.get(typed) ?? 0, worth * weight / FULL_WEIGHT))
    }
    const nameIds = termIds(skill.name)
    const nameShare = nameIds.filter((id) => asked.has(id)).length / (nameIds.length || 1)
    const boost = 1 + WHOLE_NAME_BOOST * nameShare ** 2 + (named.positions.includes(position) ? NAMED_BOOST : 0)
    return { skill, matches, score: boost * [...gains.values()].reduce((sum, gain) => sum + gain, 0), isExact: skill.name === named.whole }
  }).sort((a, b) => Number(b.isExact) - Number(a.isExact) || b.score - a.score || (a.skill.name < b.skill.name ? -1 : 1))

  const topScore = Math.max(...ranked.slice(0, 2).map(({ score }) => score))
  return ranked.slice(0, maxResults).map(({ skill, matches, score, isExact }) => {
    const coverage = isExact ? 1 : coverageOf(query, matches)
    const confident = isExact || (coverage >= minCoverage && score >= scoreRatio * topScore)
    const match = confident ? 'confident' : coverage >= approxMinCoverage ? 'approximate' : 'weak'
    const { name, description } = skill
    return { name, description, confident, match, score: isExact ? topScore : score, coverage, matchedTerms: matchedTermsOf(query, matches), skill }
  })
}
