import { lineAt, linesIn, type Span } from '../../core/text/text-edits.ts'

export interface KeyContext {
  /** The keys above, joined by dots. */
  parents: string
  /** The other keys of the same map. */
  siblings: string[]
}

const KEY_LINE = /^( *)(- +)?([\w-]+)\s*:/

/** The context of the key at `offset`. It relies on indentation, because YAML that is being typed seldom parses. */
export function keyContext(text: string, yaml: Span, offset: number): KeyContext {
  const own = lineAt(text, offset)
  const keys = [...linesIn(text, yaml)].flatMap((line) => {
    const [, indent, dash = '', name] = KEY_LINE.exec(line.text) ?? []
    if (!name || line.start === own.start) return []
    return { name, start: line.start, column: indent!.length + dash.length, startsItem: dash !== '' }
  })
  const column = offset - own.start
  const above = keys.filter(({ start }) => start < own.start).reverse()
  const parents: string[] = []
  let limit = column
  for (const key of above) {
    if (key.column >= limit) continue
    parents.unshift(key.name)
    limit = key.column
  }
  const siblings: string[] = []
  for (const key of /^ *- /.test(own.text) ? [] : above) {
    if (key.column === column) siblings.push(key.name)
    if (key.column < column || (key.column === column && key.startsItem)) break
  }
  for (const key of keys.filter(({ start }) => start > own.start)) {
    if (key.column < column || (key.column === column && key.startsItem)) break
    if (key.column === column) siblings.push(key.name)
  }
  return { parents: parents.join('.'), siblings }
}
