import { type Likeness, passwordLikeness } from './password-shape.ts'
import { atEachMatch, matchAt, matchesAt, type Span } from './span.ts'

/** A word of a text that looks like a password. */
export interface Suspect extends Span {
  likeness: Likeness
}

/** A run of password characters, without a sentence's final full stop or Markdown's asterisks. */
const WORD = /(?=[\w!@#$%^&])[\w!@#$%^&*+?~.-]{5,40}[\w!@#$%^&]/g
const WORD_HERE = new RegExp(WORD.source, 'y')
const WORD_SO_FAR = /(?<=(?:^|[^\w!@#$%^&*+?~.-])\*{0,3}([\w!@#$%^&*+?~.-]{0,30}?))/y
/** What makes a word part of a longer one, a path, an address, a call or an assignment. */
const GOES_ON = /[\w/(=[]|:\S|\\(?![rn"])/y
const IN_A_PATH = /(?<=[\w\\-]|\w\.|\/\S{0,200}[/=]|(?:^|[\s"'`(.~])\/)/y

function suspectAt(text: string, start: number, word: string): Suspect | undefined {
  const end = start + word.length
  const likeness = passwordLikeness(word)
  if (!likeness || matchesAt(GOES_ON, text, end) || matchesAt(IN_A_PATH, text, start)) return undefined
  // `owner/repository#12` is an issue.
  return text[start - 1] === '/' && /#\d+$/.test(word) ? undefined : { start, end, likeness }
}

/** The suspects that start in a stretch of the text. */
export function suspectsIn(text: string, { start, end }: Span): Suspect[] {
  const suspects: Suspect[] = []
  const stretch = text.slice(start, end)
  if (!/[\d!#$%^]/.test(stretch)) return suspects
  atEachMatch(WORD, stretch, ({ index }, wordEnd) => {
    const suspect = suspectAt(text, start + index, matchAt(WORD_HERE, text, start + index)![0])
    if (suspect) suspects.push(suspect)
    return wordEnd
  })
  return suspects
}

/** The word that holds the character at `index`, if it is a suspect. */
export function suspectAround(text: string, index: number): Suspect | undefined {
  const start = index - (matchAt(WORD_SO_FAR, text, index)?.[1]?.length ?? 0)
  const word = matchAt(WORD_HERE, text, start)?.[0]
  return word === undefined ? undefined : suspectAt(text, start, word)
}
