import { matchAt, type Span } from './span.ts'

const LETTER = 1
const DIGIT = 2
const SYMBOL = 4
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code)
  return /[A-Za-z]/.test(character) ? LETTER : /\d/.test(character) ? DIGIT : /[!@#$%^&+]/.test(character) ? SYMBOL : 0
})
const MIN_MIXED_RUN = 6
const MIN_LETTER_RUN = 18
/** A line that carries on the one before: after a backslash, in a YAML block, or as the value of a name. */
const CONTINUATION = /(?<=(?:\\|: [|>]-?)\r?\n)|[ \t]{0,40}"?value/y

/** The start of the line at `index`, or of the earlier line that it continues. */
function startOfStatement(text: string, index: number, floor: number): number {
  let start = text.lastIndexOf('\n', index) + 1
  while (start > floor && start > 1 && matchAt(CONTINUATION, text, start)) start = text.lastIndexOf('\n', start - 2) + 1
  return Math.max(start, floor)
}

/**
 * The lines that hold something other than words and short numbers, as every secret worth a warning does.
 * They are a small part of a skill, and finding them takes one cheap pass.
 */
export function likelyLines(text: string): Span[] {
  const lines: Span[] = []
  let runStart = 0
  let classes = 0
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0
    const found = code < 128 ? CLASSES[code]! : 0
    classes |= found
    if (found !== 0) continue
    if (index - runStart >= (classes === LETTER ? MIN_LETTER_RUN : MIN_MIXED_RUN)) {
      const start = startOfStatement(text, runStart, lines.at(-1)?.end ?? 0)
      index = text.indexOf('\n', index)
      if (index < 0) index = text.length
      lines.push({ start, end: index })
    }
    runStart = index + 1
    classes = 0
  }
  return lines
}
