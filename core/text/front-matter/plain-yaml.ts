/**
 * A fast reader for the plain YAML that nearly all skills have: maps, lists, one-line values and simple blocks. The `yaml`
 * package would take most of the time of a library scan. This reader leaves anything doubtful, including every error, to that
 * package. A property test checks that both give the same result.
 */

import { spanAt, trimAsciiEnd } from '../text-edits.ts'
import type { YamlPair } from './yaml-block.ts'

const UNSURE = Symbol('unsure')
// eslint-disable-next-line no-control-regex
const UNUSUAL_CHARACTER = /[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\ufeff](?<!\r(?=\n))/
const PAIR = /^ *([A-Za-z][\w-]{0,99}):(?: +|$)/
const TYPED_WORD = /^(?:true|false|null)$/i
const PLAIN_START = /^[^-?:,[\]{}#&*!|>'"%@`~+. ]/
const NUMBER_LIKE = /^(?:0[xo].*|\d+(?:\.\d*)?(?:e[-+]?\d+)?)$/i
const FLOW_ITEM = / *("[^"\\]*"|'[^']*'|[^ ,[\]{}"':#][^,[\]{}"':#]*)(?:,|$)/y
const MAX_DEPTH = 8

interface Cursor {
  lines: string[]
  index: number
}

export function readPlainYaml(source: string): Record<string, unknown> | undefined {
  if (!source.endsWith('\n') || UNUSUAL_CHARACTER.test(source)) return undefined
  const cursor = { lines: source.split(/\r?\n/), index: 0 }
  const map = nextIndent(cursor) === 0 ? readMap(cursor, 0, 0) : UNSURE
  return map === UNSURE ? undefined : map
}

/** The top-level entries of YAML that `readPlainYaml` accepted. In such YAML, each line that starts with a letter is a key. */
export function plainEntries(source: string, offset: number): YamlPair[] {
  const keys = [...source.matchAll(/^([A-Za-z][\w-]*):/gm)]
  return keys.map(({ 0: head, 1: name = '', index }, position) => {
    const from = index + head.length
    const written = trimAsciiEnd(source.slice(from, keys[position + 1]?.index))
    const start = offset + from + Math.max(0, written.search(/[^ \r\n]/))
    return { name, key: spanAt(offset + index, name.length), value: { start, end: offset + from + written.length } }
  })
}

/** Skips empty lines, and gives the indentation of the next one: -1 at the end. */
function nextIndent(cursor: Cursor): number {
  while (cursor.lines[cursor.index] === '') cursor.index++
  return cursor.lines[cursor.index]?.search(/[^ ]|$/) ?? -1
}

function readMap(cursor: Cursor, indent: number, depth: number): Record<string, unknown> | typeof UNSURE {
  if (depth > MAX_DEPTH) return UNSURE
  const map: Record<string, unknown> = {}
  while (nextIndent(cursor) === indent) {
    const line = cursor.lines[cursor.index++]!
    const [head, key] = PAIR.exec(line) ?? []
    if (!head || !key || key in map || TYPED_WORD.test(key)) return UNSURE
    const value = readValue(cursor, line.slice(head.length), indent, depth)
    if (value === UNSURE) return UNSURE
    map[key] = value
  }
  return nextIndent(cursor) > indent ? UNSURE : map
}

function readValue(cursor: Cursor, written: string, indent: number, depth: number): unknown {
  if (/^[|>]-?$/.test(written)) return readBlock(cursor, written, indent)
  if (written !== '') return readInline(withFurtherLines(cursor, written, indent))
  const inner = nextIndent(cursor)
  if (inner >= indent && cursor.lines[cursor.index]!.startsWith('- ', inner)) return readList(cursor, inner, depth)
  if (inner <= indent) return null
  if (cursor.lines[cursor.index]![inner] === '[') return readInline(bracketedLines(cursor, indent))
  return readMap(cursor, inner, depth + 1)
}

/** Plain text may go on in lines that are indented further. */
function withFurtherLines(cursor: Cursor, first: string, indent: number): string {
  let text = first
  const goesOn = (): boolean => /^ +[^ #]/.test(cursor.lines[cursor.index] ?? '') && nextIndent(cursor) > indent
  while (PLAIN_START.test(first) && !text.endsWith(' ') && goesOn()) {
    text += ` ${cursor.lines[cursor.index++]!.replace(/^ +/, '')}`
  }
  return text
}

/** Joins a bracketed list that spans lines, as Prettier writes it. A line may break only at a bracket or a comma. */
function bracketedLines(cursor: Cursor, indent: number): string {
  let text = ''
  while (nextIndent(cursor) > indent) {
    const line = cursor.lines[cursor.index]!.replace(/^ +/, '')
    if (text !== '' && !/[[,]$/.test(text) && line !== ']') break
    text += text.endsWith(',') && line !== ']' ? ` ${line}` : line
    cursor.index++
  }
  return text
}

function readList(cursor: Cursor, indent: number, depth: number): unknown {
  const items: unknown[] = []
  while (nextIndent(cursor) === indent && cursor.lines[cursor.index]!.startsWith('- ', indent)) {
    const item = cursor.lines[cursor.index]!.slice(indent + 2)
    if (item.startsWith(' ') || !PAIR.test(item)) {
      items.push(readInline(item))
      cursor.index++
    } else {
      cursor.lines[cursor.index] = ' '.repeat(indent + 2) + item
      items.push(readMap(cursor, indent + 2, depth + 1))
    }
    if (items.at(-1) === UNSURE) return UNSURE
  }
  return items
}

/** Reads a block value that starts with text. A folded block must be evenly indented and have no empty line. */
function readBlock(cursor: Cursor, header: string, indent: number): unknown {
  const isFolded = header.startsWith('>')
  const first = cursor.index
  const inner = nextIndent(cursor)
  if (inner <= indent || cursor.index > first) return UNSURE
  let end = first
  while (nextIndent(cursor) >= inner) end = ++cursor.index
  const lines = cursor.lines.slice(first, end)
  const isOdd = (line: string): boolean => (isFolded ? (line[inner] ?? ' ') === ' ' : /^ +$/.test(line))
  if (lines.some(isOdd)) return UNSURE
  return lines.map((line) => line.slice(inner)).join(isFolded ? ' ' : '\n') + (header.endsWith('-') ? '' : '\n')
}

function readInline(written: string): unknown {
  if (!written.startsWith('[')) return readScalar(written)
  if (!written.endsWith(']')) return UNSURE
  const inside = written.slice(1, -1)
  const items: unknown[] = []
  for (FLOW_ITEM.lastIndex = 0; FLOW_ITEM.lastIndex < inside.length;) {
    const item = FLOW_ITEM.exec(inside)?.[1]
    if (item === undefined) return UNSURE
    items.push(readScalar(item))
  }
  return items.includes(UNSURE) ? UNSURE : items
}

function readScalar(written: string): unknown {
  if (/^"(?:[^"\\]|\\["\\])*"$/.test(written)) return written.slice(1, -1).replace(/\\(.)/g, '$1')
  if (/^'(?:[^']|'')*'$/.test(written)) return written.slice(1, -1).replaceAll("''", "'")
  if (written === 'true' || written === 'false') return written === 'true'
  if (/^\d{1,9}(?:\.\d{1,9})?$/.test(written)) return Number(written)
  const isText =
    PLAIN_START.test(written) && !/: | #|[: ]$/.test(written) && !TYPED_WORD.test(written) && !NUMBER_LIKE.test(written)
  return isText ? written : UNSURE
}
