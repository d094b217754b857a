import { type Searchable, type SkillIndex, termsOf } from './skill-index.ts'

export interface SearchOptions { maxResults?: number }
export interface Hit<S extends Searchable = Searchable> {
  name: string
  description: string
  confident: boolean
  match: 'confident' | 'approximate' | 'weak'
  score: number
  /** The query's words that the skill has. */
  matchedTerms: string[]
  /** The object that was indexed. */
  skill: S
}

export function searchSkills<S extends Searchable>(index: SkillIndex<S>, query: string, options: SearchOptions = {}): Hit<S>[] {
  const wanted = new Set(termsOf(query)).size
  return index.engine.search(query, { boost: { name: 3, description: 2 } }).slice(0, options.maxResults ?? 8).map((result) => {
    const skill = index.skills[result.id as number]!
    const coverage = result.queryTerms.length / wanted
    const match = coverage >= 0.5 ? 'confident' : coverage >= 0.25 ? 'approximate' : 'weak'
    const { name, description } = skill
    return { name, description, confident: match === 'confident', match, score: result.score, matchedTerms: result.queryTerms, skill }
  })
}
