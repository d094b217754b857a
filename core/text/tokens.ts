/** Tokens for the first character of a run of one kind, and for each further one. */
interface Cost {
  first: number
  further: number
}

// Fitted by least squares to DeepSeek V3's tokenizer on real skills: descriptions, prose and code, English and Chinese.
const LOWER: Cost = { first: 0.82, further: 0.02 }
const UPPER: Cost = { first: 0.83, further: 0.19 }
const DIGIT: Cost = { first: 1.33, further: 0.45 }
const SPACE: Cost = { first: 0.23, further: 0.05 }
const NEWLINE: Cost = { first: 0.8, further: 1 }
const PUNCTUATION: Cost = { first: 0.81, further: 0.25 }
const HAN: Cost = { first: 1.3, further: 0.49 }
const SYMBOL: Cost = { first: 0.61, further: 1.3 }
// Set from a few sentences each, so rougher.
const KANA_OR_HANGUL: Cost = { first: 1, further: 0.65 }
const OTHER_LETTER: Cost = { first: 0.7, further: 0.3 }

/** Indents and rules such as `-----` merge into few tokens. */
const REPEAT = 0.085
/** Past this length a run of letters is no word of the vocabulary. */
const LONGEST_WORD = 14
const PAST_LONGEST_WORD = 0.35

function costOf(code: number): Cost {
  if (code >= 0x61 && code <= 0x7a) return LOWER
  if (code === 0x20 || code === 0x09) return SPACE
  if (code >= 0x41 && code <= 0x5a) return UPPER
  if (code >= 0x30 && code <= 0x39) return DIGIT
  if (code === 0x0a || code === 0x0d) return NEWLINE
  if (code < 0x80) return PUNCTUATION
  if (code < 0x2000) return OTHER_LETTER
  if (code < 0x3040 || code >= 0xd800) return SYMBOL
  return code >= 0x3400 && code <= 0x9fff ? HAN : KANA_OR_HANGUL
}

/** About how many tokens DeepSeek reads in `text`. One pass, no vocabulary; label the figure as an estimate. */
export function estimateTokens(text: string): number {
  let tokens = 0
  let previous: Cost | undefined
  let previousCode = -1
  let run = 0
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === 0x0d) continue // A Windows line end is one token, like a plain one.
    const cost = costOf(code)
    run = cost === previous || (cost === LOWER && previous === UPPER) ? run + 1 : 0
    if (run === 0) tokens += cost.first
    else if (cost === LOWER) tokens += run < LONGEST_WORD ? cost.further : PAST_LONGEST_WORD
    else if (code === previousCode && (cost === SPACE || cost === NEWLINE || cost === PUNCTUATION || cost === SYMBOL))
      tokens += REPEAT
    else tokens += cost.further
    previous = cost
    previousCode = code
  }
  return Math.ceil(tokens)
}
