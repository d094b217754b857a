import type { Options } from '../../../library/options/options.ts'
import { catalogLine, type ListedSkill } from '../../../text/stock-catalog.ts'
import { estimateTokens } from '../../../text/tokens.ts'

/** How much of a library the model is told: `whole` is every description, `names` every name, and `matches` the best names. */
export type CatalogKind = 'whole' | 'names' | 'matches'

/** What a name usually costs. Longer names do not push a library of ordinary size out of its full list. */
const NAME_TOKENS = 6.5
/** A list of matches may come with every prompt, so it gets only this share of the budget. */
const MATCHES_SHARE = 0.57

/** The first of the items that together cost at most `tokens`. */
export function takeWithin<T>(items: Iterable<T>, tokens: number, textOf: (item: T) => string): T[] {
  const taken: T[] = []
  for (const item of items) {
    if ((tokens -= estimateTokens(textOf(item))) < 0) break
    taken.push(item)
  }
  return taken
}

export function catalogKindFor(skills: readonly ListedSkill[], { catalogTokens }: Options): CatalogKind {
  const allFit = (textOf: (skill: ListedSkill) => string): boolean =>
    takeWithin(skills, catalogTokens, textOf).length === skills.length
  if (allFit(({ name, description }) => `${catalogLine(name, description)}\n`)) return 'whole'
  return skills.length * NAME_TOKENS <= catalogTokens || allFit(({ name }) => `${name},`) ? 'names' : 'matches'
}

/** The tokens for one prompt's descriptions and names together. */
export function tokensForMatches({ catalogTokens }: Options): number {
  return MATCHES_SHARE * catalogTokens
}
