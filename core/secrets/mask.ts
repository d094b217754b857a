import { findSuspects } from './find.ts'
import { environmentSecrets, findKnownValues, isDistinctive } from './known-values.ts'
import { isSecretUnder } from './labels.ts'
import { strengthOfName } from './secret-name.ts'
import { mergeSpans, type Span } from './span.ts'
import { isPlaceholder } from './value-shape.ts'

export const MASK = '[REDACTED]'

/** Each repeated value costs a pass over the text, so their number is bounded. */
const MAX_REPEATED_VALUES = 200

/**
 * What to mask in each of several texts that belong together: a secret that one of them gives away
 * is masked in all, with or without its label. `known` are values that the caller knows to be secret.
 */
export function spansToMask(texts: string[], known: string[] = []): Span[][] {
  const suspects = texts.map((text) => findSuspects(text))
  const seen = new Set(suspects.flatMap((spans, index) => spans.map(({ start, end }) => texts[index]!.slice(start, end))))
  const repeated = [...seen].filter(isDistinctive).slice(0, MAX_REPEATED_VALUES)
  const own = new Set([...environmentSecrets(), ...known.filter((value) => value.length >= 4)])

  // One search over all the texts, since a turn may hold thousands of short ones.
  const joined = texts.join('\0')
  const copies = mergeSpans([...findKnownValues(joined, own, true), ...findKnownValues(joined, repeated, false)])
  let offset = 0
  let next = 0
  return texts.map((text, index) => {
    const spans: Span[] = suspects[index]!
    for (let copy = copies[next]; copy && copy.start < offset + text.length; copy = copies[++next]) {
      spans.push({ start: Math.max(0, copy.start - offset), end: Math.min(text.length, copy.end - offset) })
    }
    offset += text.length + 1
    return mergeSpans(spans)
  })
}

export function replaceSpans(text: string, spans: Span[], replacement: (secret: string, span: Span) => string): string {
  let result = ''
  let copied = 0
  for (const span of spans) {
    result += text.slice(copied, span.start) + replacement(text.slice(span.start, span.end), span)
    copied = span.end
  }
  return result + text.slice(copied)
}

/** Replaces all that could be a secret, and the values of this process's secret variables, with `MASK`. Mask first, cut afterwards. */
export function maskSecrets(text: string, known?: string[]): string {
  return replaceSpans(text, spansToMask([text], known)[0]!, () => MASK)
}

type Rewrite = (text: string, name?: string) => string

/** Copies a JSON value with each key, string and secret number rewritten. `name` is what the value is called. */
function rewriteJson(value: unknown, rewrite: Rewrite, name?: string): unknown {
  if (typeof value === 'string') return rewrite(value, name)
  if (typeof value === 'number') return isNamedSecret(String(value), name) && value >= 1000 ? MASK : value
  if (Array.isArray(value)) return value.map((item, index) => rewriteJson(item, rewrite, flagBefore(value, index) ?? name))
  if (value === null || typeof value !== 'object') return value
  const { name: pairName, key: pairKey } = value as Record<string, unknown>
  const valueName = [pairName, pairKey].find((label) => typeof label === 'string')
  return Object.fromEntries(Object.entries(value).map(([key, item]) =>
    [rewrite(key), rewriteJson(item, rewrite, key === 'value' ? valueName ?? name : key)]))
}

function flagBefore(items: unknown[], index: number): string | undefined {
  const before = items[index - 1]
  return typeof before === 'string' && /^--[\w-]+$/.test(before) ? before : undefined
}

function isNamedSecret(value: string, name = ''): boolean {
  const strength = name.length <= 100 && strengthOfName(name)
  return !!strength && !isPlaceholder(value) && isSecretUnder(strength, value)
}

/** A copy of a JSON value with every string masked. Keys count as labels, and a secret given away in one string is masked in all. */
export function maskJson<T>(value: T, known?: string[]): T {
  const texts: string[] = []
  const prefixes: number[] = []
  rewriteJson(value, (text, name = '') => {
    // Written out with its label, a value is judged by the same rules as any other text.
    const prefix = isNamedSecret(text, name) ? 'password="' : /^(?:proxy-|set-)?(?:authorization|cookie)$/i.test(name) ? `${name}: ` : ''
    prefixes.push(prefix.length)
    texts.push(prefix + text)
    return text
  })
  const spans = spansToMask(texts, known)
  let index = -1
  return rewriteJson(value, (text, name) => {
    const prefix = prefixes[++index]!
    if (isNamedSecret(text, name)) return MASK
    return replaceSpans(text, spans[index]!.map(({ start, end }) => ({ start: Math.max(0, start - prefix), end: end - prefix })), () => MASK)
  }) as T
}
