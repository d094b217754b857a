import { stem } from 'porter2'
import { IdTable } from './id-table.ts'
import { CHINESE_FILLER, STOP_WORDS } from './stop-words.ts'

/** A word is identified by its stem. A phrase is two words in a row. */
export const WORD = 0
export const PHRASE = 1
/** In scripts without spaces, each character is a term, and so is each pair of adjacent characters (a bigram). */
export const CHARACTER = 2
export const BIGRAM = 3
export type TermKind = typeof WORD | typeof PHRASE | typeof CHARACTER | typeof BIGRAM

/** Receives the terms of a text. A term's id is a 32-bit hash, so no process has to load a dictionary before it can search. */
export interface TermSink {
  add(id: number, kind: TermKind, start: number, end: number): void
}

/** Marker terms, which never come from text. They say that a skill has some text, or much, in a script without spaces. */
export const SOME_UNSPACED = 2
export const MOSTLY_UNSPACED = 4

export function isUnspaced(kind: TermKind): boolean {
  return kind === CHARACTER || kind === BIGRAM
}

/** The class of each UTF-16 code unit, computed on first use. The class of a letter or digit is its lowercase code. */
const classes = new Uint16Array(0x10000)
const GAP = 1
/** Ends a phrase. */
const BREAK = 2
const UNSPACED = 3

function classify(code: number): number {
  const char = String.fromCharCode(code)
  if (code < 0x80) return /[a-z\d]/i.test(char) ? char.toLowerCase().charCodeAt(0) : /[.,;:!?|\n]/.test(char) ? BREAK : GAP
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/u.test(char)) return UNSPACED
  if (/[\p{L}\p{N}\p{M}]/u.test(char) && !/\p{Variation_Selector}/u.test(char)) return char.toLowerCase().charCodeAt(0)
  return char === '。' || char === '、' ? BREAK : GAP
}

function classOf(code: number): number {
  return classes[code] || (classes[code] = classify(code))
}

const SEED = 0x2f6b_9a31

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e37_79b1)
  return product ^ (product >>> 15)
}

function hashOf(word: string): number {
  let hash = SEED
  for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at))
  return hash
}

const STOP = 0
const MAX_STEMMED_LENGTH = 100
const MAX_REMEMBERED_WORDS = 0x20000
/** The id of each spelling met so far, since stemming is slow. */
const spellings = new IdTable()
const idsOfSpellings = new Int32Array(MAX_REMEMBERED_WORDS)

/** Takes a word in lower case. British endings are stemmed as American ones, and `excellent` is kept apart from Excel. */
export function stemOf(word: string): string {
  return word.startsWith('excellen') ? 'excellen' : stem(word.replace(/(?<=\w{3}[iy])s(?=e[sdr]?$|ing$|ations?$)/, 'z'))
}

/** Accents are dropped. */
function idOfWord(spelled: string): number {
  const lower = spelled.toLowerCase()
  if (lower.length > MAX_STEMMED_LENGTH) return hashOf(lower)
  const word = /^\w*$/.test(lower) ? lower : lower.normalize('NFD').replace(/[\u0300-\u036f]/g, '')
  return STOP_WORDS.has(word) ? STOP : hashOf(stemOf(word))
}

function rememberedId(spelling: number, text: string, start: number, end: number): number {
  if (spellings.size === MAX_REMEMBERED_WORDS) spellings.clear()
  const known = spellings.size
  const row = spellings.rowOf(spelling)
  if (row === known) idsOfSpellings[row] = idOfWord(text.slice(start, end))
  return idsOfSpellings[row]!
}

/** Normalising takes quadratic time over a run of combining marks. */
const NORMALISED_AT_ONCE = 0x4000

/** Prepares text for `readTerms`: applies NFKC and replaces Chinese filler words. */
export function normalise(text: string): string {
  let normal = ''
  for (let at = 0; at < text.length; at += NORMALISED_AT_ONCE) normal += text.slice(at, at + NORMALISED_AT_ONCE).normalize('NFKC')
  return /[\u4e00-\u9fff]/.test(normal) ? normal.replace(CHINESE_FILLER, ',') : normal
}

/** One buffer, reused for every text that fits. */
const reused = new Uint16Array(0x10000)
const reusedBytes = Buffer.from(reused.buffer)

/**
 * A text's UTF-16 code units and then a NUL, in an array that may be longer and is good until the next call.
 * Reading this array and not the string saves 28% of the first search of 10,000 skills.
 */
function codeUnitsOf(text: string): Uint16Array {
  const units = text.length < reused.length ? reused : new Uint16Array(text.length + 1)
  const bytes = units === reused ? reusedBytes : Buffer.from(units.buffer)
  bytes.write(text, 'utf16le')
  units[text.length] = 0
  return units
}

const PLUS = 0x2b
const SHARP = 0x23

/** Gives `sink` the terms of a normalised text, in order and whatever their case. The sink must not read another text meanwhile. */
export function readTerms(text: string, sink: TermSink): void {
  const codes = codeUnitsOf(text)
  const { length } = text
  let previous = STOP
  let previousStart = 0
  for (let at = 0; at < length;) {
    const start = at
    let charClass = classOf(codes[at++]!)
    if (charClass === GAP) continue
    if (charClass <= UNSPACED) {
      previous = STOP
      if (charClass === UNSPACED) readUnspaced(codes, start, sink)
      continue
    }

    let spelling = mix(SEED, charClass)
    for (; (charClass = classOf(codes[at]!)) > UNSPACED; at++) spelling = mix(spelling, charClass)
    // `c++` and `c#` are not `c`.
    if (at === start + 1 && (codes[at] === SHARP || (codes[at] === PLUS && codes[at + 1] === PLUS))) {
      spelling = mix(spelling, codes[at]!)
      at += codes[at] === SHARP ? 1 : 2
    }
    const id = rememberedId(spelling, text, start, at)
    if (id === STOP) continue
    sink.add(id, WORD, start, at)
    if (previous !== STOP) sink.add(mix(mix(SEED, previous), id), PHRASE, previousStart, at)
    previous = id
    previousStart = start
  }
}

function readUnspaced(codes: Uint16Array, at: number, sink: TermSink): void {
  sink.add(mix(SEED, codes[at]!), CHARACTER, at, at + 1)
  if (at > 0 && classOf(codes[at - 1]!) === UNSPACED) sink.add(mix(mix(SEED, codes[at - 1]!), codes[at]!), BIGRAM, at - 1, at + 1)
}

/** The word that starts at `start`, or an empty string if no word starts there. */
export function wordAt(text: string, start: number): string {
  if (start > 0 && classOf(text.charCodeAt(start - 1)) > UNSPACED) return ''
  let end = start
  while (end < text.length && classOf(text.charCodeAt(end)) > UNSPACED) end++
  return text.slice(start, end)
}

class IdSet implements TermSink {
  readonly ids = new Set<number>()

  add(id: number, kind: TermKind): void {
    if (kind === WORD || kind === BIGRAM) this.ids.add(id)
  }
}

/** The words and bigrams of a text, each once. */
export function termIds(text: string): number[] {
  const found = new IdSet()
  readTerms(normalise(text).toLowerCase(), found)
  return [...found.ids]
}
