import { searchByName } from '../../core/text/name-search.ts'
import type { LibraryItem } from './cards.ts'

export const MAX_RANKED = 200

/** Every card whose name has all the words of the query. */
function matchNames(items: LibraryItem[], query: string): string[] {
  return searchByName(items, query, ({ card }) => ({ name: card.name }), { needsEveryWord: true }).map(({ card }) => card.id)
}

/** Lists the search hits in rank order, then name matches. Trailing weak hits are cut, since a card cannot mark them as weak. */
export function findCards(items: LibraryItem[], query: string, hits: { id: string; isWeak: boolean }[]): string[] {
  const named = matchNames(items, query)
  const good = hits.slice(0, hits.findLastIndex(({ isWeak }) => !isWeak) + 1)
  return [...new Set([...(good.length + named.length > 0 ? good : hits).map(({ id }) => id), ...named])]
}

/** The fallback for `findCards` until the search index is ready. */
export function findCardsRoughly(items: LibraryItem[], query: string): string[] {
  const rough = searchByName(items, query, (item) => ('skill' in item ? item.skill : { ...item, name: item.card.name }))
  return [...new Set([...matchNames(items, query), ...rough.slice(0, MAX_RANKED).map(({ card }) => card.id)])]
}
