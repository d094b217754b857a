import { roughMatches } from '../search/rough-match.ts'
import type { Entry } from './cards.ts'

export const MAX_RANKED = 200

/** Every card whose name holds the query, even in the middle of a word. */
function matchNames(entries: Entry[], query: string): string[] {
  const part = query.toLowerCase().replace(/^\//, '').replace(/\s+/g, '-')
  return entries.filter(({ card }) => card.name.toLowerCase().includes(part)).map(({ card }) => card.id)
}

/** The agent's own search, with the named cards first. A ticket has no room to say how weak a hit is, so only the best kind is kept. */
export function findCards(entries: Entry[], query: string, hits: { id: string; isConfident: boolean }[]): string[] {
  const named = matchNames(entries, query)
  const confident = hits.filter(({ isConfident }) => isConfident).map(({ id }) => id)
  if (confident.length + named.length === 0) return hits.map(({ id }) => id)
  const isNamed = new Set(named)
  return [...new Set([...confident.filter((id) => isNamed.has(id)), ...named, ...confident])]
}

/** What stands in for `findCards` until the index is there. */
export function findCardsRoughly(entries: Entry[], query: string): string[] {
  const rough = roughMatches(entries, query, (entry) => ('skill' in entry ? entry.skill : { ...entry, name: entry.card.name }))
  return [...new Set([...matchNames(entries, query), ...rough.slice(0, MAX_RANKED).map(({ card }) => card.id)])]
}
