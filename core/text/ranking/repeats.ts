import { termIds } from './terms.ts'

/** A request that the skill at `position` served. `ids` are its terms. */
export interface PastRequest {
  position: number
  ids: readonly number[]
}

/** Only this much of a request is kept, and so only this much of a query is compared with it. */
const REQUEST_CHARS = 200
/** A request such as "fix it" means something else each time. */
const MIN_TERMS = 2
/** Two requests are the same if they share this much of their terms. In a short one, a single other word may ask for other work. */
const SAME = 0.85

/** The positions of the skills that served the request that is most like the query, if one is nearly the same. */
export function repeatedIn(query: string, requests: readonly PastRequest[]): Set<number> {
  if (requests.length === 0) return new Set()
  const asked = new Set(termIds(query.trim().replace(/\s+/g, ' ').slice(0, REQUEST_CHARS)))
  if (asked.size < MIN_TERMS) return new Set()
  const likenesses = requests.map(({ ids }) => (2 * ids.filter((id) => asked.has(id)).length) / (asked.size + ids.length))
  const best = Math.max(SAME, ...likenesses)
  return new Set(requests.filter((_, at) => likenesses[at] === best).map(({ position }) => position))
}
