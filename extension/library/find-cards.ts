import { searchByName } from '../../core/text/name-search.ts'
import type { LibraryItem } from './cards.ts'

export const MAX_RANKED = 200

/** Every card whose name has all the words of the query. */
function matchNames(entries: LibraryItem[], query: string): string[] {
  return searchByName(entries, query, ({ card }) => ({ name: card.name }), { needsEveryWord: true }).map(({ card }) => card.id)
}

/** The agent's own search, in its order. A ticket has no room to say how weak a hit is, so the weak ones at the end are left off. */
export function findCards(entries: LibraryItem[], query: string, hits: { id: string; isWeak: boolean }[]): string[] {
  const named = matchNames(entries, query)
  const good = hits.slice(0, hits.findLastIndex(({ isWeak }) => !isWeak) + 1)
  return [...new Set([...(good.length + named.length > 0 ? good : hits).map(({ id }) => id), ...named])]
}

/** What stands in for `findCards` until the index is there. */
export function findCardsRoughly(entries: LibraryItem[], query: string): string[] {
  const rough = searchByName(entries, query, (entry) => ('skill' in entry ? entry.skill : { ...entry, name: entry.card.name }))
  return [...new Set([...matchNames(entries, query), ...rough.slice(0, MAX_RANKED).map(({ card }) => card.id)])]
}
