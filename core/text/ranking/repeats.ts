import { hashOf } from '../../base/hash.ts'
import { termIds } from './terms.ts'

/** A request that the skill at `position` served. */
export interface PastRequest {
  position: number
  /** Its terms. There are none if only its start was kept, because other requests from one template start the same. */
  ids: readonly number[]
  fingerprint?: string | undefined
}

/** A request such as "fix it" means something else each time. */
const MIN_TERMS = 2
/** Two requests are the same if they share this much of their terms. In a short one, a single other word may ask for other work. */
const SAME = 0.85
const FINGERPRINT_CHARS = 4000

/** Equal for two long requests that have the same words, whatever their numbers. Mask a request whose fingerprint is stored. */
export function fingerprintOf(request: string): string {
  const words = new Set(
    request
      .slice(0, FINGERPRINT_CHARS)
      .toLowerCase()
      .match(/\p{L}+/gu),
  )
  return hashOf([...words].sort().join(' ')).slice(0, 12)
}

/** The positions of the skills that served the request that is most like the query, if one is nearly the same. */
export function repeatedIn(query: string, requests: readonly PastRequest[]): Set<number> {
  if (requests.length === 0) return new Set()
  const asked = new Set(termIds(query.slice(0, FINGERPRINT_CHARS)))
  if (asked.size < MIN_TERMS) return new Set()
  const own = fingerprintOf(query)
  const likenesses = requests.map(({ ids, fingerprint }) =>
    fingerprint === own ? 1 : (2 * ids.filter((id) => asked.has(id)).length) / (asked.size + ids.length),
  )
  const best = Math.max(SAME, ...likenesses)
  return new Set(requests.filter((_, at) => likenesses[at] === best).map(({ position }) => position))
}
