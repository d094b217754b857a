import { isSecretUnder } from './judge-label.ts'
import { MASK, replaceSpans, spansToMask, suspectsOf, valuesAt, worthRemembering } from './mask.ts'
import { strengthOfName } from './secret-name.ts'
import type { Span } from './span.ts'
import { isPlaceholder } from './value-shape.ts'

type Rewrite = (text: string, name?: string) => string

/** Copies a JSON value with each key, string and secret number rewritten. `name` is what the value is called. */
function rewriteJson(value: unknown, rewrite: Rewrite, name?: string): unknown {
  if (typeof value === 'string') return rewrite(value, name)
  if (typeof value === 'number') return isNamedSecret(String(value), name) && value >= 1000 ? MASK : value
  if (Array.isArray(value)) return value.map((item, index) => rewriteJson(item, rewrite, flagBefore(value, index) ?? name))
  if (value === null || typeof value !== 'object') return value
  const { name: pairName, key: pairKey } = value as Record<string, unknown>
  const valueName = [pairName, pairKey].find((label) => typeof label === 'string')
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      rewrite(key),
      rewriteJson(item, rewrite, key === 'value' ? (valueName ?? name) : key),
    ]),
  )
}

function flagBefore(items: unknown[], index: number): string | undefined {
  const before = items[index - 1]
  return typeof before === 'string' && /^--[\w-]+$/.test(before) ? before : undefined
}

function isNamedSecret(value: string, name = ''): boolean {
  const strength = name.length <= 100 && strengthOfName(name)
  return !!strength && !isPlaceholder(value) && isSecretUnder(strength, value, true)
}

/** Every key and string of a JSON value, and the length of the label that was put before each. */
function labelledTexts(value: unknown): { texts: string[]; prefixes: number[] } {
  const texts: string[] = []
  const prefixes: number[] = []
  rewriteJson(value, (text, name = '') => {
    // Written out with its label, a value is judged by the same rules as any other text.
    const prefix = isNamedSecret(text, name)
      ? 'password="'
      : /^(?:proxy-|set-)?(?:authorization|cookie)$/i.test(name)
        ? `${name}: `
        : ''
    prefixes.push(prefix.length)
    texts.push(prefix + text)
    return text
  })
  return { texts, prefixes }
}

/** The secrets found in a JSON value, so that they can be masked later where they have no label. Never store them. */
export function secretsIn(value: unknown): string[] {
  const { texts } = labelledTexts(value)
  return valuesAt(texts, suspectsOf(texts))
}

function withSpansMasked<T>(value: T, prefixes: number[], spans: Span[][]): T {
  let index = -1
  return rewriteJson(value, (text, name) => {
    const prefix = prefixes[++index]!
    if (isNamedSecret(text, name)) return MASK
    return replaceSpans(
      text,
      spans[index]!.map(({ start, end }) => ({ start: Math.max(0, start - prefix), end: end - prefix })),
      () => MASK,
    )
  }) as T
}

/** A copy of a JSON value with its secrets masked. Keys count as labels. A secret found in one string is masked in all. */
export function maskJson<T>(value: T, known?: string[]): T {
  const { texts, prefixes } = labelledTexts(value)
  return withSpansMasked(value, prefixes, spansToMask(texts, known))
}

/** As `maskJson`, but it also masks cut copies of the value's own secrets. */
export function maskWithCutCopies<T>(value: T, known: string[]): T {
  const { texts, prefixes } = labelledTexts(value)
  const suspects = suspectsOf(texts)
  const secrets = worthRemembering(valuesAt(texts, suspects))
  return withSpansMasked(value, prefixes, spansToMask(texts, [...known, ...secrets], suspects))
}
