export interface Described {
  name: string
  description?: string | undefined
}

/** More would cost time, and the first ones say what is meant. */
const MAX_WORDS = 8
const NAME_WEIGHT = 2

/** Chinese has no spaces, so each pair of characters stands for a word. */
function wordsOf(query: string): string[] {
  const runs = query.toLowerCase().match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? []
  const pairsIn = (run: string): string[] => [...run].slice(1).map((second, at) => [...run][at] + second)
  const words = runs.flatMap((run) => (/^\p{Script=Han}{2}/u.test(run) ? pairsIn(run) : run))
  return [...new Set(words)].slice(0, MAX_WORDS)
}

/**
 * The things whose name or description holds a word of the query, best first: a rare word counts for more, and so does one
 * in the name. It needs no index, so it answers while that is being built.
 */
export function roughMatches<T>(things: readonly T[], query: string, describe: (thing: T) => Described): T[] {
  const described = things.map(describe)
  const scores = new Float64Array(things.length)
  for (const word of wordsOf(query)) {
    const pattern = new RegExp(word, 'i')
    const weights = described.map(({ name, description = '' }) =>
      pattern.test(name) ? NAME_WEIGHT : Number(pattern.test(description)),
    )
    const rarity = Math.log(1 + things.length / (weights.filter(Boolean).length || 1))
    weights.forEach((weight, at) => (scores[at]! += weight * rarity))
  }
  return [...things.keys()]
    .filter((at) => scores[at]! > 0)
    .sort((a, b) => scores[b]! - scores[a]! || described[a]!.name.length - described[b]!.name.length)
    .map((at) => things[at]!)
}
