import matter from 'gray-matter'
import { stringify } from 'yaml'
import { MAX_FRONT_MATTER_BYTES } from '../../base/limits.ts'
import type { Span } from '../text-edits.ts'

/** Where the YAML lies between the fences, and where the body starts. */
export interface Split extends Span {
  bodyStart: number
}

export const FENCE = '---'
export const BOM = '\ufeff'

/** Splits as DSH does: the first line and the closing line are exactly `---`. */
export function splitStrictly(text: string): Split | undefined {
  const opening = /^\ufeff?---\r?\n/.exec(text)
  if (!opening) return undefined
  const closing = /\n---\r?(?:\n|$)/g
  closing.lastIndex = opening[0].length - 1
  const match = closing.exec(text)
  return match ? { start: opening[0].length, end: match.index + 1, bodyStart: closing.lastIndex } : undefined
}

function refuse(): never {
  throw new Error('Front matter must be YAML.')
}

// gray-matter's own engines run `---js` as code and read YAML unlike DSH, so each is replaced.
// YAML is left unparsed here: yaml-block.ts reads it, with positions.
const OPTIONS = {
  engines: {
    yaml: { parse: () => ({}), stringify: (data: object) => writeYaml(data) },
    javascript: refuse,
    json: refuse,
  },
}

/**
 * The length of the YAML that starts at `start`, as other tools see it: up to the first line that begins with `---`,
 * or else as far as front matter may reach.
 */
export function forgivingLength(text: string, start: number): number {
  // gray-matter takes quadratic time on a run of white space. Replacing it with dots keeps all lengths the same.
  const content = `${FENCE}\n${text.slice(start, start + MAX_FRONT_MATTER_BYTES + FENCE.length)}`.replace(/(?<=\s)\s(?=\s)/g, '.')
  return matter({ content }, OPTIONS).matter.length
}

export function writeFrontMatter(data: object, body: string): string {
  // Given a string, gray-matter would first look for front matter in the body.
  return matter.stringify({ content: body }, data, OPTIONS)
}

export function writeYaml(data: unknown): string {
  return stringify(data, { lineWidth: 0, aliasDuplicateObjects: false, blockQuote: false, doubleQuotedAsJSON: true })
}
