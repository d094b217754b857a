import { termIds } from './terms.ts'

/** A request that the skill at `position` served. `ids` are its terms. */
export interface PastRequest {
  position: number
  ids: readonly number[]
}

/** Only this much of a request is kept, and so only this much of a query is compared with it. */
export const REQUEST_CHARS = 400
/** Two requests are the same if they share this much of their terms. The rest are names, dates and masked values. */
const SAME = 0.7

/** The positions of the skills that served the request that is most like the query, if one is nearly the same. */
export function repeatedIn(query: string, requests: readonly PastRequest[]): Set<number> {
  if (requests.length === 0) return new Set()
  const asked = new Set(termIds(query.trim().slice(0, REQUEST_CHARS)))
  const likenesses = requests.map(({ ids }) => (2 * ids.filter((id) => asked.has(id)).length) / (asked.size + ids.length || 1))
  const best = Math.max(SAME, ...likenesses)
  return new Set(requests.filter((_, at) => likenesses[at] === best).map(({ position }) => position))
}
