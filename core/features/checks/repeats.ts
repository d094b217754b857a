import { groupBy } from '../../base/group-by.ts'
import { t } from '../../base/messages.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import type { Span } from '../../text/text-edits.ts'

const LISTED_PLACES = 200
const MAX_PLACES = 5000

/** Makes a finding for each of the first places. One for each of a million would cost too much memory. */
export function findingsAt<Place extends Span>(places: Place[], findingAt: (place: Place) => Finding | undefined): Finding[] {
  const findings = places.slice(0, MAX_PLACES).flatMap((place) => findingAt(place) ?? [])
  const next = places[MAX_PLACES]
  return next
    ? [
        ...findings,
        finding('check.incomplete', next, t('{0} more places like the ones above were not checked.', places.length - MAX_PLACES)),
      ]
    : findings
}

/** Makes one finding of all that have the same code and `cause`. It stands at the first place, and its quick fix mends them all. */
export function withoutRepeats(findings: Finding[]): Finding[] {
  const groups = groupBy(findings, (each) => (each.cause === undefined ? each : `${each.code} ${each.cause}`))
  return [...groups.values()].map((group) => {
    const [first, ...others] = group.sort((a, b) => a.start - b.start) as [Finding, ...Finding[]]
    if (others.length === 0) return first
    const fixes = group.flatMap(({ choices }) => choices?.[0] ?? [])
    const more =
      others.length === 1 ? t('The same goes for one more place.') : t('The same goes for {0} more places.', others.length)
    return {
      ...first,
      message: `${first.message} ${more}`,
      repeats: others.slice(0, LISTED_PLACES).map(({ start, end }) => ({ start, end })),
      choices: fixes[0] && [{ title: fixes[0].title, edits: fixes.flatMap(({ edits }) => edits) }],
    }
  })
}
