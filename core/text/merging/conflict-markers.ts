const CURRENT_SIDE = { update: 'the skill today', revision: 'your edit' }
export type Sides = keyof typeof CURRENT_SIDE

const DIVIDER = '======='
const END = '>>>>>>> the candidate'
const OWN_MARKERS = [...Object.values(CURRENT_SIDE).map((side) => `<<<<<<< ${side}`), END]
const ANY_MARKER = /^(?:[<>|]{7}(?: |$)|={7}\s*$)/
const WHOLE_CONFLICT = new RegExp(
  `^<<<<<<< ${CURRENT_SIDE.update}\\r?\\n[^]*?^${DIVIDER}\\r?\\n([^]*?)^${END}(?:\\r?\\n|$)`,
  'gm',
)

export function withMarkers(current: string[], candidate: string[], sides: Sides): string[] {
  return [`<<<<<<< ${CURRENT_SIDE[sides]}`, ...current, DIVIDER, ...candidate, END]
}

export function withCandidateSide(text: string): string {
  return text.includes(END) ? text.replace(WHOLE_CONFLICT, '$1') : text
}

/**
 * The zero-based line of the first conflict marker. Our own markers always count. Others do not if the skill has them `today`.
 * Unless the text `hadConflict`, neither do markers in a code block (a skill about Git) or seven `=` under a heading.
 */
export function findConflictMarker(text: string, today = '', hadConflict = false): number | undefined {
  const lines = text.split(/\r?\n/)
  const todays = today.split(/\r?\n/)
  let isInCode = false
  const found = lines.findIndex((line, at) => {
    if (/^\s*(?:```|~~~)/.test(line)) isInCode = !isInCode
    if (!ANY_MARKER.test(line)) return false
    if (OWN_MARKERS.includes(line)) return true
    if (todays.some((each, index) => each === line && todays[index - 1] === lines[at - 1])) return false
    const isUnderline = line.startsWith('=') && /^\p{L}/u.test(lines[at - 1] ?? '') && /^(?:---)?$/.test(lines[at - 2] ?? '')
    return hadConflict || !(isInCode || isUnderline)
  })
  return found < 0 ? undefined : found
}

/** A quick test for the markers that our own merge writes. Other files may use such lines for their own purposes. */
export function hasOwnMarker(text: string): boolean {
  return OWN_MARKERS.some((marker) => text.includes(marker))
}
