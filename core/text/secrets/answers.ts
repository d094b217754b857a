import { Cues, type SiftedText } from './cues.ts'
import { passwordLikeness } from './password-shape.ts'
import { guessAt } from './read-value.ts'
import { lineAround, matchAt, type Secret } from './span.ts'
import { isHashOrUuid, looksRandom } from './value-shape.ts'

const ASKING = /passw(?:or)?d|passphrase|密[码碼]|口令/i
const CUES = new Cues(ASKING)
const MAX_QUESTION = 200
/** A word with a line to itself, or one that a script types. */
const ANSWER =
  /\s{0,20}(?:[$>] |(?:```\w{0,9}\s{1,9})|PASS |send (?:-- )?"|[\w.]{0,30}send(?:line)?\(["'])?([\w!@#$%^&*+?~.=/-]{6,80})(?:\\[rn])?(?:["']\)?)?[ \t]{0,9}(?:[\r\n]|$)/dy

/** The password that stands alone at `index`, after a prompt for a password. */
export function answerAt(text: string, index: number): Secret[] {
  const answer = matchAt(ANSWER, text, index)
  if (!answer) return []
  const word = answer[1]!
  const [start, end] = answer.indices![1]!
  // A commit hash or UUID is usually just the next output. But servers generate first passwords of 32 hex digits.
  const isGenerated = word.length >= 12 && looksRandom(word) && !/^[./~]|^\w+=./.test(word.replace(/^\w*\+\w*/, ''))
  const isPassword = isHashOrUuid(word) ? word.length === 32 : isGenerated || passwordLikeness(word) !== undefined
  return isPassword ? guessAt(text, { start, end }) : []
}

/** Whether a text's last line mentions a password, as a prompt, a question or a command that prints a password does. */
export function asksForPassword(text: string): boolean {
  return ASKING.test(text.slice(-MAX_QUESTION).trimEnd().split('\n').at(-1)!)
}

/** Finds passwords on the line after a line that mentions a password. */
export function findAnswers(sifted: SiftedText): Secret[] {
  const found: Secret[] = []
  sifted.atEach(CUES, ({ index }) => {
    const { end } = lineAround(sifted.text, index)
    found.push(...answerAt(sifted.text, end))
    return end
  })
  return found
}
