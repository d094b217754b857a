import { matchAt } from './span.ts'

/** The last three characters, ignoring case, are hashed to one of this many numbers. */
const TRIGRAMS = 1 << 18
/** For each trigram, a bit for each `Cues` that may start with it. */
const cuesByTrigram = new Uint16Array(TRIGRAMS)
const MAX_CUES = 16
let cuesMade = 0

function rolled(trigram: number, code: number): number {
  return ((trigram << 6) + (code | 0x20)) & (TRIGRAMS - 1)
}

/** An escape, a class or one character of a pattern. */
const ATOM = /\\x..|\\.|\[(?:\\.|[^\]\\])*\]|./g
const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)).join('')

function alternativesOf({ source }: RegExp): string[][] {
  const alternatives: string[][] = [[]]
  let depth = 0
  for (const atom of source.match(ATOM)!) {
    depth += atom === '(' ? 1 : atom === ')' ? -1 : 0
    if (atom === '|' && depth === 0) alternatives.push([])
    else if (atom !== '\\b') alternatives.at(-1)!.push(atom)
  }
  return alternatives
}

/** The trigrams that a match may start with. It must start with two characters or listed classes; three is faster. */
function trigramsOf(atoms: string[]): number[] {
  const isFixed = (at: number): boolean =>
    !/^(?:[(.^$+]|\[\^|\\[sSWD]|$)/.test(atoms[at] ?? '') && !/^[?*{]/.test(atoms[at + 1] ?? '')
  if (!isFixed(0) || !isFixed(1)) throw new Error(`The cue ${atoms.join('')} has no fixed start.`)
  // Only the low six bits of a trigram's first character count, so 64 values stand for any character.
  let trigrams = isFixed(2) ? [0] : Array.from({ length: 64 }, (_, code) => code)
  for (const atom of atoms.slice(0, isFixed(2) ? 3 : 2)) {
    const characters = atom.length === 1 ? [atom] : (ASCII + atom.replace(/[ -~]/g, '')).match(new RegExp(atom, 'g'))!
    trigrams = trigrams.flatMap((trigram) => characters.map((character) => rolled(trigram, character.charCodeAt(0))))
  }
  return trigrams
}

/** A pattern that marks where a finder starts to read. Create each one once, when its module loads. */
export class Cues {
  readonly bit = 1 << cuesMade++
  readonly pattern: RegExp

  constructor(pattern: RegExp) {
    if (cuesMade > MAX_CUES) throw new Error('There is no bit left for these cues.')
    this.pattern = new RegExp(pattern.source, `${pattern.flags}y`)
    for (const trigram of alternativesOf(pattern).flatMap(trigramsOf)) cuesByTrigram[trigram]! |= this.bit
  }
}

/**
 * A text, and the places in it where a cue may start. One pass finds these places for all cues. Compared with one pass for each
 * pattern, that saves 27% of the export of 1,000 skills.
 */
export class SiftedText {
  readonly text: string
  /** Pairs of where a trigram ends, and the bits of its cues. */
  readonly #marks: number[] = []

  constructor(text: string) {
    this.text = text
    const table = cuesByTrigram
    for (let at = 0, trigram = 0; at < text.length; at++) {
      trigram = rolled(trigram, text.charCodeAt(at))
      if (table[trigram] !== 0) this.#marks.push(at, table[trigram]!)
    }
  }

  /** As `atEachMatch`, for cues. */
  atEach({ bit, pattern }: Cues, read: (cue: RegExpExecArray, cueEnd: number) => number): void {
    const marks = this.#marks
    let next = 0
    for (let mark = 0; mark < marks.length; mark += 2) {
      if ((marks[mark + 1]! & bit) === 0) continue
      // A cue with two fixed characters starts one position later than a cue with three.
      for (let start = Math.max(next, marks[mark]! - 2); start < marks[mark]!; start = next) {
        const cue = matchAt(pattern, this.text, start)
        const cueEnd = start + (cue?.[0].length ?? 1)
        next = cue ? Math.max(cueEnd, read(cue, cueEnd)) : cueEnd
      }
    }
  }
}
