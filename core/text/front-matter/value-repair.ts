import { isProseKey } from './keys.ts'
import { YamlBlock } from './yaml-block.ts'
import { quote } from './yaml-scalars.ts'

/** Whether `value`, which may span lines, is valid YAML after a key at `column`. */
export function readsAlone(value: string, column: number): boolean {
  const { data } = new YamlBlock(`${' '.repeat(column)}key: ${value}\n`)
  return data !== undefined && Object.keys(data as object).length === 1
}

/** `value` with the quotes that make YAML read it as it is written. */
export function quoteValue(key: string | undefined, value: string, column: number): string | undefined {
  const [text, comment] = splitComment(value)
  const attempts = [
    isProseKey(key) ? undefined : quoteListItems(text),
    requote(text),
    quote(text.replace(/^[|>][-+]?[ \t]+/, '')),
  ]
  return attempts.map((attempt) => attempt && attempt + comment).find((attempt) => attempt && readsAlone(attempt, column))
}

/** `# like this` at the end is a comment. `#ops` and `#1` are text. */
function splitComment(value: string): [string, string] {
  const hash = /["']$/.test(value) ? -1 : value.search(/[ \t]# [^\n#]*$/)
  const text = hash < 0 ? value : value.slice(0, hash).trimEnd()
  return [text, value.slice(text.length)]
}

/** `[signal, @if]` stays a list. */
function quoteListItems(text: string): string | undefined {
  if (!/^\[[^]*\]$/.test(text) || /^\[[^\]]*\] +\[/.test(text)) return undefined
  const items = text.slice(1, -1).replace(/"[^"]*"|'[^']*'|[^,\s](?:\{[^{}]*\}|[^,\r\n])*/g, (item) => {
    const written = item.trimEnd()
    return readsAlone(`[${written}]`, 0) ? item : quote(written) + item.slice(written.length)
  })
  return `[${items}]`
}

/** Quotes a value again if its quotes are never closed, or contain more quotes or a Windows path. */
function requote(text: string): string | undefined {
  const mark = text[0]!
  if (mark !== '"' && mark !== "'") return undefined
  const second = text.indexOf(mark, 1)
  if (second < 0) return quote(text.slice(1))
  // In `"Foo" and "Bar"` the outer marks belong to the text.
  const closesAWord = mark === '"' && /^[^\s\\]"[\s,]/.test(text.slice(second - 1, second + 2))
  if (!text.endsWith(mark) || closesAWord) return undefined
  return quote(text.slice(1, -1).replaceAll(mark === '"' ? '\\"' : "''", mark))
}
