import { atEachMatch, matchAt, type Secret } from './span.ts'

const CUES = /PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+/g
const ARMOUR_START = /(?<=(-{4,5} ?(BEGIN|END) [A-Z\d ]{0,24}))/y
const BASE64_RUN = /(?<!\\)[A-Za-z\d+/=]+/g
/** What may stand between two lines of a key: a line number, a diff mark, quotes, a file name from grep. */
const MAX_GAP = 80
const MIN_LINE = 16
const HEADERS = /(?:\s{1,40}(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{0,200}){0,4}/y
const FOOTER = /[^]{0,80}?-{4,5} ?END [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}/y
const SHORT_LAST_LINE = /\s{1,40}(?:\d{1,6}[:\t→|] ?)?[A-Za-z\d+/=]{1,15}(?=\.{3}|…|["'\r\n]|$)/y

/** Where the key's lines that start at `index` end. Returns `index` if there are none. */
function endOfLines(text: string, index: number): number {
  let end = index
  for (let run = matchAt(BASE64_RUN, text, index); run && run.index - end <= MAX_GAP; run = BASE64_RUN.exec(text)) {
    if (run[0] === 'END') break
    if (run[0].length >= MIN_LINE) end = run.index + run[0].length
  }
  return end
}

/** Where the key's lines start, going back from a footer whose header was cut off. */
function startOfLines(text: string, footer: number, floor: number): number {
  let start = footer
  BASE64_RUN.lastIndex = 0
  for (const run of [...text.slice(floor, footer).matchAll(BASE64_RUN)].reverse()) {
    if (start - (floor + run.index + run[0].length) > MAX_GAP) break
    if (run[0].length >= MIN_LINE) start = floor + run.index
  }
  return start
}

/** PEM, OpenSSH, PGP and PuTTY private keys, whole or cut short at either end. */
export function findPrivateKeys(text: string): Secret[] {
  const found: Secret[] = []
  // The search is fastest if its first letter is rare.
  if (!text.includes('VATE KEY') && !text.includes('Lines: ')) return found
  let floor = 0
  atEachMatch(CUES, text, (cue, cueEnd) => {
    const armour = matchAt(ARMOUR_START, text, cue.index)
    const start = cue.index - (armour?.[1]?.length ?? 0)
    let end = cueEnd
    if (armour?.[2] === 'END') {
      const lines = startOfLines(text, start, floor)
      if (lines < start) found.push({ start: lines, end, kind: 'private-key', doubtful: false })
    } else {
      const body = cueEnd + matchAt(HEADERS, text, cueEnd)![0].length
      const lines = endOfLines(text, body)
      const tail = matchAt(FOOTER, text, lines) ?? matchAt(SHORT_LAST_LINE, text, lines)
      end = lines + (tail?.[0].length ?? 0)
      const hasMaterial = lines > body || /MII|b3Bl|MHc|MC4C/.test(tail?.[0] ?? '')
      if (hasMaterial) found.push({ start, end, kind: 'private-key', doubtful: lines - body < 40 })
    }
    floor = end
    return end
  })
  return found
}
