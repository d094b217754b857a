import type { Span } from './span.ts'
import { looksRandom } from './value-shape.ts'

/** Shorter values would match by chance, so they are masked only beside their label. */
export const MIN_VALUE_LENGTH = 4
/** A generated value is also found by its pieces of this length, so that a cut or wrapped copy is masked too. */
const PIECE = 8
const SHORTEST_CUT_COPY = 12
/** A long value is looked up by its end, and then compared in full. */
const LONGEST_NEEDLE = 64
/** Such a value also occurs inside many words and numbers, so it must match as a whole word. */
const SHORT_AND_PLAIN = /^(?:[a-z]{0,5}|\d{0,7})$/
const HASHES = 1 << 16

/** The value that a needle is from, and where in it. */
interface Origin {
  value: string
  offset: number
}

/** Only the last four characters count. */
function rolled(hash: number, code: number): number {
  return ((hash << 4) ^ code) & (HASHES - 1)
}

function spellings(value: string): string[] {
  const base64 = Buffer.from(value).toString('base64').replace(/=+$/, '')
  if (/^[\w.-]+$/.test(value)) return [value, base64]
  return [value, base64, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]
}

/** Finds any number of values in one pass over a text: as they are, escaped or encoded, and with `inPieces` also cut short. */
export class ValueFinder {
  readonly #origins = new Map<string, Origin>()
  /** Needle lengths, by the hash of a needle's start. `#mayStart` rules out most positions far faster than this map. */
  readonly #lengths = new Map<number, number[]>()
  #mayStart: Uint8Array | undefined
  readonly #inPieces: boolean

  constructor(values: readonly string[], { inPieces }: { inPieces: boolean }) {
    this.#inPieces = inPieces
    for (const value of values) this.addValue(value)
  }

  addValue(value: string): void {
    if (value.length < MIN_VALUE_LENGTH) return
    for (const spelling of spellings(value)) this.#add(spelling, Math.max(0, spelling.length - LONGEST_NEEDLE), LONGEST_NEEDLE)
    if (!this.#inPieces || value.length < SHORTEST_CUT_COPY) return
    for (let offset = 0; offset + PIECE <= value.length; offset += PIECE)
      if (!this.#origins.has(value.slice(offset, offset + PIECE))) this.#add(value, offset, PIECE)
  }

  /** In no order, and perhaps overlapping. */
  find(text: string): Span[] {
    const mayStart = this.#mayStart
    if (!mayStart) return []
    const found: Span[] = []
    const comparedUpTo = new Map<string, number>()
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at))
      const start = at + 1 - MIN_VALUE_LENGTH
      if (mayStart[hash] === 0 || start < 0) continue
      for (const length of this.#lengths.get(hash)!) {
        const origin = this.#origins.get(text.slice(start, start + length))
        const floor = origin && (comparedUpTo.get(origin.value) ?? 0)
        if (floor === undefined || start + length <= floor) continue
        const span = widened(text, start, origin!, floor)
        comparedUpTo.set(origin!.value, span.end)
        if (isCopy(text, span, origin!.value)) found.push(span)
      }
    }
    return found
  }

  #add(value: string, offset: number, longest: number): void {
    const needle = value.slice(offset, offset + longest)
    let hash = 0
    for (let at = 0; at < MIN_VALUE_LENGTH; at++) hash = rolled(hash, needle.charCodeAt(at))
    const lengths = this.#lengths.get(hash)
    if (!lengths) this.#lengths.set(hash, [needle.length])
    else if (!lengths.includes(needle.length)) lengths.push(needle.length)
    this.#mayStart ??= new Uint8Array(HASHES)
    this.#mayStart[hash] = 1
    this.#origins.set(needle, { value, offset })
  }
}

/** Extends a match at `index` in both directions, as far as the text equals the value. */
function widened(text: string, index: number, { value, offset }: Origin, floor: number): Span {
  const first = index - offset
  let [start, end] = [index, index]
  while (start > Math.max(first, floor) && text[start - 1] === value[start - 1 - first]) start--
  while (end - first < value.length && text[end] === value[end - first]) end++
  return { start, end }
}

function isCopy(text: string, { start, end }: Span, value: string): boolean {
  if (end - start < value.length) return end - start >= SHORTEST_CUT_COPY && looksRandom(text.slice(start, end))
  return !SHORT_AND_PLAIN.test(value) || !/[A-Za-z\d]/.test((text[start - 1] ?? '') + (text[end] ?? ''))
}
