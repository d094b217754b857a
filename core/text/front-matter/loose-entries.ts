import { type Line, linesIn, type Span } from '../text-edits.ts'
import { isProseKey, isWellKnownKey } from './keys.ts'

/** A `key: value` or a list item as a person would read it, in YAML that does not parse. */
export interface LooseEntry {
  line: Line
  key: string | undefined
  /** The column of the key, or of a list item's dash. */
  column: number
  /** What stands between the key and the value. */
  separator: Span
  value: Span
  /** The further lines of the value, without the empty ones. */
  continuation: Line[]
}

const PAIR = /^([ \t]*(?:- +)?)([\p{L}_][\p{L}\p{N}_./-]*)([ \t]*:(?:[ \t]+|$))/u
const MISTYPED_PAIR = /^([ \t]*)([\w-]+)([ \t]*[:：=]\s*)/
const ITEM = /^([ \t]*)()(-[ \t]+)/

export function looseEntries(text: string, yaml: Span): LooseEntry[] {
  const entries: LooseEntry[] = []
  for (const line of linesIn(text, yaml)) {
    if (line.text.trim() === '') continue
    const entry = entryOn(line)
    const open = entries.at(-1)
    if (open && continues(text, open, line, entry)) {
      if (open.value.start === open.value.end) open.value.start = line.end - line.text.trimStart().length
      open.continuation.push(line)
      open.value.end = line.start + line.text.trimEnd().length
    } else if (entry) entries.push(entry)
  }
  return entries
}

export function indentOf(line: Line): number {
  return line.text.search(/[^ \t]|$/)
}

function entryOn(line: Line): LooseEntry | undefined {
  const mistyped = MISTYPED_PAIR.exec(line.text)
  const match = PAIR.exec(line.text) ?? (mistyped && isWellKnownKey(mistyped[2]!) ? mistyped : ITEM.exec(line.text))
  if (!match) return undefined
  const [head, lead = '', key = ''] = match
  const start = line.start + head.length
  const rest = line.text.slice(head.length)
  return {
    line,
    key: key || undefined,
    column: lead.length,
    separator: { start: line.start + lead.length + key.length, end: start },
    value: { start, end: rest.startsWith('# ') ? start : start + rest.trimEnd().length },
    continuation: [],
  }
}

function continues(text: string, open: LooseEntry, line: Line, entry: LooseEntry | undefined): boolean {
  const isDeeper = indentOf(line) > open.column
  const hasValue = open.value.end > open.value.start
  if (isDeeper && /[|>]/.test(text[open.value.start]!)) return true
  if (line.text.trimStart().startsWith('#')) return false
  if (!entry) return hasValue || isProseKey(open.key)
  if (entry.key !== undefined && isWellKnownKey(entry.key)) return false
  if (isProseKey(open.key)) return entry.key === undefined ? hasValue : isDeeper
  return isDeeper && hasValue && /["'[{]/.test(text[open.value.start]!)
}
