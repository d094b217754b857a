import type { Options } from '../../../library/options/options.ts'
import { rank } from '../../../text/ranking/rank.ts'
import type { Hit } from '../../../text/ranking/search.ts'
import type { SkillIndex } from '../../../text/ranking/skill-index.ts'
import { isSmallTalk } from '../../../text/ranking/small-talk.ts'
import { describedIn } from './described.ts'
import type { OfferedSkill } from './offer.ts'

export interface Matches {
  described: Hit<OfferedSkill>[]
  /** Names, the likeliest first. */
  likely: string[]
}

/** One from each list in turn. */
function interleave<T>(lists: T[][]): T[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length))
  return Array.from({ length: longest }, (_, at) => lists.flatMap((list) => list[at] ?? [])).flat()
}

/** Matches a prompt, and for a follow-up also the texts that say what it continues. */
export function matchesFor(
  index: SkillIndex<OfferedSkill>,
  prompt: string,
  continued: string[],
  count: number,
  options: Options,
): Matches {
  const texts = [prompt, ...continued].filter((text) => !isSmallTalk(text))
  const rankings = texts.map((text) => rank(index, text, count))
  const described = interleave(rankings.map((ranking) => describedIn(index, ranking, options)))
  const likely = interleave(rankings.map(({ ranked }) => ranked.map(({ position }) => index.skills[position]!.name)))
  return { described: described.filter((hit, at) => described.findIndex(({ name }) => name === hit.name) === at), likely }
}
