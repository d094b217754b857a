import { t } from '../../base/messages.ts'
import type { Finding } from '../../text/front-matter/finding.ts'

const LISTED_PLACES = 200

/** Makes one finding of all that have the same code and `cause`. It stands at the first place, and its quick fix mends them all. */
export function withoutRepeats(findings: Finding[]): Finding[] {
  const groups = new Map<unknown, Finding[]>()
  for (const each of findings) {
    const key = each.cause === undefined ? each : `${each.code} ${each.cause}`
    const group = groups.get(key)
    if (group) group.push(each)
    else groups.set(key, [each])
  }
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
