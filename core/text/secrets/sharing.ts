// Finds secrets in files that are about to be shared in a repository or an archive.
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { spansToMask } from './mask.ts'

/** As for DSH, a NUL among the first bytes makes a file binary. */
const BINARY_SAMPLE_BYTES = 8192
const PLACES_NAMED = 10

/** The lines that the masking rules flag, as `path:line`. Secrets that are already in the `shared` text are skipped. */
export function flaggedPlaces(path: string, content: Buffer, shared = ''): string[] {
  if (content.subarray(0, BINARY_SAMPLE_BYTES).includes(0)) return []
  const text = content.toString()
  const lines = new Set<number>()
  let [line, counted] = [1, 0]
  for (const { start, end } of spansToMask([text])[0]!) {
    line += text.slice(counted, start).split(/\r\n?|\n/).length - 1
    counted = start
    if (!shared.includes(text.slice(start, end))) lines.add(line)
  }
  return [...lines].map((each) => `${path}:${each}`)
}

/** The person may answer this refusal by confirming, with `allowSecrets`. */
export function refuseIfFlagged(places: string[]): void {
  if (places.length === 0) return
  const named = places.slice(0, PLACES_NAMED).join(', ')
  const list = places.length > PLACES_NAMED ? t('{0} and {1} more', named, places.length - PLACES_NAMED) : named
  throw new Refusal('holds-secret', t('This would share what looks like a secret, at {0}.', list))
}
