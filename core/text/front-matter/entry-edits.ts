import { isMap } from 'yaml'
import { type Edit, lineAt, lineEndOf, spanAt } from '../text-edits.ts'
import type { YamlBlock, YamlPair } from './yaml-block.ts'

/** `written` is YAML for one line, or starts with a line end. */
export function replaceValue(yaml: YamlBlock, { key, value }: YamlPair, written: string): Edit {
  const between = yaml.textOf({ start: key.end, end: value.start })
  if (/^\s*:[ \t]+$/.test(between) && !startsOnNewLine(written)) return { ...value, text: written }
  // A comment above the value stays. The old value may be a list, which need not be indented.
  if (/\s#/.test(between)) return { ...value, text: spaced(written) }
  return { start: key.end, end: value.end, text: `:${spaced(written)}` }
}

/** Adds a top-level key, first or last. */
export function addEntry(yaml: YamlBlock, key: string, written: string, where: 'first' | 'last'): Edit {
  const { contents } = yaml.document
  const start = isMap(contents) ? contents.range[0] : undefined
  const pair = `${key}:${spaced(written)}`
  if (isMap(contents) && contents.flow) return { ...spanAt(yaml.offset + start! + 1), text: `${pair}, ` }
  const firstLine = start === undefined ? undefined : lineAt(yaml.source, start)
  const indent = /^ */.exec(firstLine?.text ?? '')![0]
  const position = where === 'first' && firstLine ? firstLine.start : yaml.source.length
  return { ...spanAt(yaml.offset + position), text: indent + pair + lineEndOf(yaml.source) }
}

/** Removes the entry and its lines, but keeps a trailing comment. */
export function removeEntry(yaml: YamlBlock, { key, value }: YamlPair): Edit {
  const first = lineAt(yaml.source, key.start - yaml.offset)
  const last = lineAt(yaml.source, value.end - yaml.offset)
  const before = yaml.source.slice(first.start, key.start - yaml.offset)
  const after = yaml.source.slice(value.end - yaml.offset, last.end)
  if (before.trim() === '' && after.trim() === '')
    return { start: yaml.offset + first.start, end: yaml.offset + last.next, text: '' }
  return { start: key.start, end: value.end + /^[ \t]*,?[ \t]*/.exec(after)![0].length, text: '' }
}

function spaced(written: string): string {
  return startsOnNewLine(written) ? written : ` ${written}`
}

function startsOnNewLine(written: string): boolean {
  return /^[\r\n]/.test(written)
}
