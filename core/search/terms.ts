import { stem } from 'porter2'
import { CHINESE_FILLER, STOP_WORDS } from './stop-words.ts'

/**
 * A `word` is a stem, and a `phrase` two words in a row. Scripts that are written without spaces
 * give each `character` and each `bigram` of two in a row.
 */
export type TermKind = 'word' | 'phrase' | 'character' | 'bigram'

/** A term is known by a 32-bit hash, so that no process has to load a dictionary before it can search. */
export type TermVisitor = (id: number, kind: TermKind, start: number, end: number) => void

const GAP = 1
const BREAK = 2
const LETTER = 3
const UNSPACED = 4
const charClasses = new Uint8Array(0x10000)

function classify(code: number): number {
  const char = String.fromCharCode(code)
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]/u.test(char)) return UNSPACED
  if (/[\p{L}\p{N}\p{M}]/u.test(char) && !/\p{Variation_Selector}/u.test(char)) return LETTER
  return /[.,;:!?|\n。、]/.test(char) ? BREAK : GAP
}

function classOf(code: number): number {
  return charClasses[code] || (charClasses[code] = classify(code))
}

const SEED = 0x2f6b_9a31

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e37_79b1)
  return product ^ (product >>> 15)
}

function hashOf(text: string, start: number, end: number): number {
  let hash = SEED
  for (let at = start; at < end; at++) hash = mix(hash, text.charCodeAt(at))
  return hash
}

/** A term that no text gives. A skill has it if it is written in a script without spaces. */
export const UNSPACED_SCRIPT = 1

const STOP = 0
const MAX_REMEMBERED_WORDS = 100_000
const stemIds = new Map<number, number>()

/** British endings are stemmed as American ones, and `excellent` is kept apart from Excel. */
function rootOf(word: string): string {
  return word.startsWith('excellen') ? 'excellen' : stem(word.replace(/(?<=\w{3}[iy])s(?=e[sdr]?$|ing$|ations?$)/, 'z'))
}

function wordId(text: string, start: number, end: number): number {
  const spelling = hashOf(text, start, end)
  let id = stemIds.get(spelling)
  if (id === undefined) {
    const word = text
      .slice(start, end)
      .normalize('NFD')
      .replace(/[\u0300-\u036f]/g, '')
    const root = rootOf(word)
    id = STOP_WORDS.has(word) ? STOP : hashOf(root, 0, root.length)
    if (stemIds.size >= MAX_REMEMBERED_WORDS) stemIds.clear()
    stemIds.set(spelling, id)
  }
  return id
}

/** `c++` and `c#` are not `c`. */
function endOfWord(text: string, start: number): number {
  let end = start + 1
  while (end < text.length && classOf(text.charCodeAt(end)) === LETTER) end++
  if (end > start + 1) return end
  return text.startsWith('++', end) ? end + 2 : text[end] === '#' ? end + 1 : end
}

/** Text as `forEachTerm` takes it: one case, one width, no filler. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(CHINESE_FILLER, ',')
}

export function forEachTerm(folded: string, visit: TermVisitor): void {
  let previous = STOP
  let previousStart = 0
  for (let at = 0; at < folded.length;) {
    const charClass = classOf(folded.charCodeAt(at))
    const end = charClass === LETTER ? endOfWord(folded, at) : at + 1
    if (charClass === LETTER) {
      const id = wordId(folded, at, end)
      if (id !== STOP) {
        visit(id, 'word', at, end)
        if (previous !== STOP) visit(mix(mix(SEED, previous), id), 'phrase', previousStart, end)
        previous = id
        previousStart = at
      }
    } else if (charClass !== GAP) {
      previous = STOP
      if (charClass === UNSPACED) {
        visit(hashOf(folded, at, end), 'character', at, end)
        if (at > 0 && classOf(folded.charCodeAt(at - 1)) === UNSPACED) visit(hashOf(folded, at - 1, end), 'bigram', at - 1, end)
      }
    }
    at = end
  }
}

/** The words and bigrams of a text, each once. */
export function termIds(text: string): number[] {
  const ids = new Set<number>()
  forEachTerm(fold(text), (id, kind) => {
    if (kind === 'word' || kind === 'bigram') ids.add(id)
  })
  return [...ids]
}
