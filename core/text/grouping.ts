// Sorts short texts into groups of similar ones, without comparing every pair.

/** How many groups are looked at for one term. A term that is in more says little. */
const MOST_GROUPS_FOR_A_TERM = 200

/**
 * Groups `items` by the cosine similarity of their terms, with rare terms weighing more. An item joins the group whose first
 * item is most like it, if that likeness is at least `least`. The items of a group keep their order.
 */
export function groupSimilar<Item>(items: Item[], weightsOf: (item: Item) => Map<number, number>, least: number): Item[][] {
  const weights = items.map(weightsOf)
  const counts = new Map<number, number>()
  for (const terms of weights) for (const term of terms.keys()) counts.set(term, (counts.get(term) ?? 0) + 1)
  const groups: Item[][] = []
  const firstItemsWith = new Map<number, { group: number; weight: number }[]>()
  for (const [index, item] of items.entries()) {
    const vector = normalised(
      [...weights[index]!].map(([term, weight]) => [term, weight * rarity(counts.get(term)!, items.length)]),
    )
    const likeness = new Map<number, number>()
    for (const [term, weight] of vector)
      for (const first of firstItemsWith.get(term) ?? [])
        likeness.set(first.group, (likeness.get(first.group) ?? 0) + weight * first.weight)
    const [nearest] = [...likeness].filter(([, value]) => value >= least).sort(([, a], [, b]) => b - a)
    if (nearest) {
      groups[nearest[0]]!.push(item)
      continue
    }
    for (const [term, weight] of vector) {
      const others = firstItemsWith.get(term) ?? []
      if (others.length < MOST_GROUPS_FOR_A_TERM) others.push({ group: groups.length, weight })
      firstItemsWith.set(term, others)
    }
    groups.push([item])
  }
  return groups
}

/** The added ten keep a term that a handful of texts share from counting as common. */
function rarity(count: number, total: number): number {
  return Math.log(1 + (total + 10) / (count + 1))
}

function normalised(vector: [number, number][]): [number, number][] {
  const length = Math.sqrt(vector.reduce((sum, [, weight]) => sum + weight * weight, 0))
  return vector.map(([term, weight]) => [term, weight / length])
}

/** Gives the terms equal weights whose squares add up to `share`. */
export function evenWeights(terms: number[], share = 1): [number, number][] {
  const distinct = [...new Set(terms)]
  return distinct.map((term) => [term, Math.sqrt(share / distinct.length)])
}
