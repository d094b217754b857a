import { rank, type Ranking } from '../../../text/ranking/rank.ts'
import { type Hit, hitsOf, type SearchOptions } from '../../../text/ranking/search.ts'
import type { Searchable, SkillIndex } from '../../../text/ranking/skill-index.ts'
import { isSmallTalk } from '../../../text/ranking/small-talk.ts'
import { catalogLine, type ListedSkill } from '../../../text/stock-catalog.ts'
import { estimateTokens } from '../../../text/tokens.ts'

const MAX_DESCRIBED = 5
/** With long descriptions fewer skills are described, so a turn stays cheap. */
const DESCRIPTION_TOKENS = 400
/** Unless the best hit has this chance of being right, no skill fits the prompt. */
const FITS_CHANCE = 0.15
/** If one fits, its rivals down to this chance are described too, and the model chooses. */
const RIVAL_CHANCE = 0.02

export function hitLine({ name, description, match }: ListedSkill & Partial<Pick<Hit, 'match'>>): string {
  return catalogLine(name, description) + (match === undefined || match === 'confident' ? '' : ` [${match} match]`)
}

/** The skills that get their descriptions listed for a prompt, best first, when the library is too large to describe whole. */
export function describedFor<S extends Searchable>(index: SkillIndex<S>, prompt: string, options: SearchOptions = {}): Hit<S>[] {
  return describedIn(index, rank(index, prompt, MAX_DESCRIBED), options)
}

/** `describedFor`, for a caller that has ranked the prompt already. */
export function describedIn<S extends Searchable>(index: SkillIndex<S>, ranking: Ranking, options: SearchOptions): Hit<S>[] {
  if (isSmallTalk(ranking.typed)) return []
  const hits = hitsOf(index, ranking, { ...options, maxResults: MAX_DESCRIBED })
  const isNamed = (at: number): boolean => ranking.ranked[at]!.isNamed
  const fits = hits.some(({ chance }) => chance >= FITS_CHANCE)
  let tokens = 0
  return hits
    .filter(({ chance }, at) => isNamed(at) || (fits && chance >= RIVAL_CHANCE))
    .filter((hit, at) => (tokens += estimateTokens(hitLine(hit))) <= DESCRIPTION_TOKENS || at === 0)
}
