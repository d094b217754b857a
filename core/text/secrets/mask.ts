import { flatMapInSlices } from '../../base/slices.ts'
import { answerAt, asksForPassword } from './answers.ts'
import { findSuspects } from './find.ts'
import { environmentSecrets, isDistinctive } from './known-values.ts'
import { mergeSpans, type Secret, type Span } from './span.ts'
import { ValueFinder } from './value-finder.ts'

export const MASK = '[REDACTED]'

/** The secrets that are distinctive enough to be masked everywhere. */
export function worthRemembering(secrets: string[]): string[] {
  return [...new Set(secrets)].filter(isDistinctive)
}

/** Caches a finder for each list. A session may know thousands of secrets, and drafting masks many texts with one list. */
const finders = new WeakMap<readonly string[], ValueFinder>()

function finderOf(known: readonly string[]): ValueFinder {
  if (!finders.has(known)) finders.set(known, new ValueFinder(known, { inPieces: true }))
  return finders.get(known)!
}

/** Indexes a long list of secrets without holding up the event loop. Later calls that are given the same list are then quick. */
export async function prepareToMask(known: readonly string[]): Promise<void> {
  if (finders.has(known)) return
  const finder = new ValueFinder([], { inPieces: true })
  await flatMapInSlices(known, (value) => [finder.addValue(value)])
  finders.set(known, finder)
}

/** An answer, or a tool's result, is expected within this many texts after the request for a password. */
const ANSWER_WITHIN = 4

/** The possible secrets in each text, including answers to an earlier text's request for a password. */
export function suspectsOf(texts: string[]): Secret[][] {
  let askedAt = -Infinity
  return texts.map((text, index) => {
    const answer = index - askedAt <= ANSWER_WITHIN ? answerAt(text, 0) : []
    if (asksForPassword(text)) askedAt = index
    return [...findSuspects(text), ...answer]
  })
}

/** The values of `suspectsOf`, each once, to look for elsewhere. */
export function valuesAt(texts: string[], suspects: Secret[][]): string[] {
  const values = suspects.flatMap((secrets, index) => secrets.map(({ start, end }) => texts[index]!.slice(start, end)))
  return [...new Set(values)]
}

/**
 * The spans to mask in each of several related texts. A secret found in one text is masked in all, with or without its label.
 * `known` holds values that the caller knows to be secret.
 */
export function spansToMask(texts: string[], known: string[] = [], suspects = suspectsOf(texts)): Span[][] {
  const repeated = new ValueFinder(valuesAt(texts, suspects).filter(isDistinctive), { inPieces: false })
  // One search over all the texts, since a turn may hold thousands of short ones.
  const joined = texts.join('\0')
  const copies = mergeSpans([finderOf(environmentSecrets()), finderOf(known), repeated].flatMap((finder) => finder.find(joined)))
  let offset = 0
  let next = 0
  return texts.map((text, index) => {
    const spans: Span[] = [...suspects[index]!]
    for (let copy = copies[next]; copy && copy.start < offset + text.length; copy = copies[++next]) {
      spans.push({ start: Math.max(0, copy.start - offset), end: Math.min(text.length, copy.end - offset) })
    }
    offset += text.length + 1
    return mergeSpans(spans)
  })
}

export function replaceSpans<S extends Span>(text: string, spans: S[], replacement: (secret: string, span: S) => string): string {
  let result = ''
  let copied = 0
  for (const span of spans) {
    result += text.slice(copied, span.start) + replacement(text.slice(span.start, span.end), span)
    copied = span.end
  }
  return result + text.slice(copied)
}

/** Masks a text that was already cut short, and so may end with the first characters of a `known` secret. */
export function maskExcerpt(excerpt: string, known: string[]): string {
  const text = excerpt.replace(/(?:…|\.{3})$/, '')
  const cut = [...text.matchAll(/(?<![\p{sc=Latin}\d])\S/gu)].find(({ index }) =>
    known.some((secret) => secret.startsWith(text.slice(index))),
  )
  return maskSecrets(cut ? text.slice(0, cut.index) + MASK : excerpt, known)
}

/** Masks all possible secrets, and the values of this process's secret variables. Mask a text before you shorten it. */
export function maskSecrets(text: string, known?: string[]): string {
  return replaceSpans(text, spansToMask([text], known)[0]!, () => MASK)
}
