import { coverageMeter, matchedTermsOf } from './coverage.ts'
import type { Reach } from './engine.ts'
import { namedIn } from './named.ts'
import { parseQuery } from './query.ts'
import type { Searchable, SkillIndex } from './skill-index.ts'
import { termIds } from './terms.ts'
import { WeightTable } from './weight-table.ts'

export interface SearchOptions {
  maxResults?: number
  /** A hit is confident with this share of the query's terms and `scoreRatio` of the top score. */
  minCoverage?: number
  scoreRatio?: number
  /** Below `minCoverage`, a hit is approximate if it has this share, and weak otherwise. */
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

const WHOLE_NAME_BOOST = 0.25
const NAMED_BOOST = 0.15

/** Reads enough postings that the hits are nearly always the same as if every skill were scored. */
function reachFor(skillCount: number, wanted: number): Reach {
  const postings = Math.max(400, 12 * Math.sqrt(skillCount))
  return { postings, depth: wanted, skills: wanted + 0.75 * postings }
}

/** The `rank`th highest of the scores, or 0 if there are fewer. */
function scoreAtRank(scores: readonly number[], rank: number): number {
  if (scores.length < rank) return 0
  const highest: number[] = []
  for (const score of scores) {
    if (highest.length === rank && score <= highest[rank - 1]!) continue
    let at = Math.min(highest.length, rank - 1)
    for (; at > 0 && highest[at - 1]! < score; at--) highest[at] = highest[at - 1]!
    highest[at] = score
  }
  return highest[rank - 1] ?? 0
}

/** Ranks skills for a query or a whole prompt, best first. Weak hits are labelled, never left out. */
export function searchSkills<S extends Searchable>(index: SkillIndex<S>, text: string, options: SearchOptions = {}): Hit<S>[] {
  const { maxResults = 8, minCoverage = 0.5, scoreRatio = 0.3, approxMinCoverage = 0.25, asYouType = false } = options
  const { engine, skills } = index
  const query = parseQuery(engine, text, asYouType)
  const terms = query.terms.filter(({ id }) => engine.rarity(id) > 0)
  const { exact, mentioned } = namedIn(text, index)
  const found = engine.best(terms, reachFor(skills.length, maxResults))
  const candidates = [...mentioned, ...found.filter((position) => !mentioned.has(position))]

  const table = new WeightTable(engine.postings, terms, candidates)
  const scores = candidates.map((_, row) => table.scoreOf(row))
  // Below this score, even the name boost cannot lift a skill into the results.
  const floor = scoreAtRank(scores, maxResults) / (1 + WHOLE_NAME_BOOST)
  const asked = new Set(terms.map(({ id }) => id))
  const ranked: { skill: S; row: number; score: number; isExact: boolean }[] = []
  candidates.forEach((position, row) => {
    const isNamed = row < mentioned.size
    if (scores[row]! < floor && !isNamed) return
    const skill = skills[position]!
    const nameIds = termIds(skill.name)
    const nameShare = nameIds.filter((id) => asked.has(id)).length / (nameIds.length || 1)
    const boost = 1 + WHOLE_NAME_BOOST * nameShare ** 2 + (isNamed ? NAMED_BOOST : 0)
    ranked.push({ skill, row, score: boost * scores[row]!, isExact: row < exact.length })
  })
  ranked.sort((a, b) => Number(b.isExact) - Number(a.isExact) || b.score - a.score || (a.skill.name < b.skill.name ? -1 : 1))

  const topScore = ranked.reduce((top, { score }) => Math.max(top, score), 0)
  const coverageOf = coverageMeter(query, terms)
  return ranked.slice(0, maxResults).map(({ skill, row, score, isExact }) => {
    const weights = table.weightsOf(row)
    const coverage = isExact ? 1 : coverageOf(weights)
    const confident = isExact || (coverage >= minCoverage && score >= scoreRatio * topScore)
    const match = confident ? 'confident' : coverage >= approxMinCoverage ? 'approximate' : 'weak'
    const { name, description } = skill
    const matchedTerms = matchedTermsOf(query.text, terms, weights)
    return { name, description, confident, match, score: isExact ? topScore : score, coverage, matchedTerms, skill }
  })
}
