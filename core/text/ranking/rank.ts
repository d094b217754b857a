import { namedIn } from './named.ts'
import { parseQuery, type Query } from './query.ts'
import { repeatedIn } from './repeats.ts'
import { scoreSkills } from './scores.ts'
import type { SkillIndex } from './skill-index.ts'
import { termIds } from './terms.ts'

export interface Ranked {
  position: number
  score: number
  /** The share of the name's words that the query has. */
  nameShare: number
  /** The query is the skill's name. */
  isExact: boolean
  /** The query has the skill's hyphenated name in it. */
  isNamed: boolean
  /** The skill served nearly the same request before. */
  isRepeat: boolean
}

export interface Ranking {
  typed: string
  query: Query
  /** Best first. */
  ranked: Ranked[]
}

const WHOLE_NAME_BOOST = 0.25
const NAMED_BOOST = 0.15
/** From this worth, a translation or a guess counts as a word that the query has. */
const LIKELY_SPELLING = 0.7

/** The `rank`th highest of the scores, or 0 if there are fewer. */
function scoreAtRank(scores: Float32Array, rank: number): number {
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

/** The best `count` of the skills that share anything with the text, best first. */
export function rank(index: SkillIndex, text: string, count: number, asYouType = false): Ranking {
  const { engine, skills } = index
  const query = parseQuery(engine, text, asYouType)
  const scores = scoreSkills(engine, query)
  const { exact, mentioned } = namedIn(text, index)
  const repeated = repeatedIn(text, index.requests ?? [])
  const isSingledOut = new Set([...mentioned, ...repeated])
  // Below this score, even the name boost cannot lift a skill into the results.
  const floor = Math.max(Number.MIN_VALUE, scoreAtRank(scores, count) / (1 + WHOLE_NAME_BOOST + NAMED_BOOST))
  const asked = new Set(
    query.concepts.flatMap(({ spellings }) => spellings.filter(({ worth }) => worth >= LIKELY_SPELLING).map(({ id }) => id)),
  )
  const ranked: Ranked[] = []
  for (let position = 0; position < scores.length; position++) {
    if (scores[position]! < floor && !(isSingledOut.size > 0 && isSingledOut.has(position))) continue
    const [isExact, isNamed, isRepeat] = [exact.includes(position), mentioned.has(position), repeated.has(position)]
    const nameIds = termIds(skills[position]!.name)
    const nameShare = nameIds.filter((id) => asked.has(id)).length / (nameIds.length || 1)
    const boost = 1 + WHOLE_NAME_BOOST * nameShare ** 2 + (isNamed ? NAMED_BOOST : 0)
    ranked.push({ position, score: boost * scores[position]!, nameShare, isExact, isNamed, isRepeat })
  }
  const nameOf = ({ position }: Ranked): string => skills[position]!.name
  ranked.sort(
    (a, b) =>
      Number(b.isExact) - Number(a.isExact) ||
      Number(b.isRepeat) - Number(a.isRepeat) ||
      b.score - a.score ||
      (nameOf(a) < nameOf(b) ? -1 : 1),
  )
  return { typed: text, query, ranked: ranked.slice(0, count) }
}
