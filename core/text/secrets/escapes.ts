import { Cues, type SiftedText } from './cues.ts'
import { lineAround, type Secret } from './span.ts'

/* eslint-disable no-control-regex -- terminal colour codes come between a name and its value */
const CUES = new Cues(/\\["nu/t]|%3[AD]|%2[02]|\x1b\[|&quot;/)
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/nrt])|%[2-7][\dA-F]|\x1b\[[\d;]{0,20}[mK]|&quot;/g

function decode(escape: string): string {
  if (escape.startsWith('\\')) return JSON.parse(`"${escape}"`) as string
  if (escape.startsWith('%')) return decodeURIComponent(escape)
  return escape === '&quot;' ? '"' : ''
}

/** Where each character of the decoded line starts in the line as written. */
function offsetsOf(line: string): number[] {
  const offsets: number[] = []
  let next = 0
  for (const { index, 0: escape } of line.matchAll(ESCAPE)) {
    while (next < index) offsets.push(next++)
    if (decode(escape)) offsets.push(index)
    next += escape.length
  }
  while (next <= line.length) offsets.push(next++)
  return offsets
}

/** Runs `scan` on each line that holds JSON escapes, URL encoding or colour codes, with one layer of them taken off. */
export function findUnderEscapes(sifted: SiftedText, scan: (decoded: string) => Secret[]): Secret[] {
  const { text } = sifted
  const found: Secret[] = []
  sifted.atEach(CUES, ({ index }) => {
    const { start: lineStart, end: lineEnd } = lineAround(text, index)
    const line = text.slice(lineStart, lineEnd)
    const secrets = scan(line.replace(ESCAPE, decode))
    const offsets = secrets.length > 0 ? offsetsOf(line) : []
    for (const secret of secrets)
      found.push({ ...secret, start: lineStart + offsets[secret.start]!, end: lineStart + offsets[secret.end]! })
    return lineEnd
  })
  return found
}
