// A prompt of several sentences describes a situation and asks for something. The skill is for what it asks.
import { isSmallTalk } from './small-talk.ts'

const SENTENCE = /[^\n]+?(?:[.?!](?=\s)|[。?!](?![\w=?!])|$)/gm
const PASTED = /```[^]*?(?:```|$)|"[^"\n]{20,}"/g
/** How a sentence starts that describes the situation. */
const DESCRIBES = /^\s*(?:(?:i|we)(?! need| want| would|['’]d)|our|my|the|it|this|these|they|there|an?)\b/

const WORTH = { first: 1.2, last: 1.5, describing: 0.65 }
const PASTED_EMPHASIS = 0.6
/** A sentence names its subject early, and then adds details. Their extra worth halves after this many characters. */
const SUBJECT_CHARS = 40

function worthOf(sentence: string, isFirst: boolean, isLast: boolean): number {
  return (isFirst ? WORTH.first : 1) * (isLast ? WORTH.last : 1) * (DESCRIBES.test(sentence) ? WORTH.describing : 1)
}

/** For each position in a normalised prompt in lower case, how much a term that starts there counts, up to 1. */
export function emphasisIn(text: string): Float32Array {
  const emphasis = new Float32Array(text.length).fill(PASTED_EMPHASIS)
  const written = text.replace(PASTED, (pasted) => ' '.repeat(pasted.length))
  const sentences = [...written.matchAll(SENTENCE)].filter(([sentence]) => !isSmallTalk(sentence))
  const worths = sentences.map(([sentence], order) => worthOf(sentence, order === 0, order === sentences.length - 1))
  const most = Math.max(...worths)
  sentences.forEach(({ 0: sentence, index }, order) => {
    for (let at = 0; at < sentence.length; at++) {
      if (sentence[at] !== ' ') emphasis[index + at] = (worths[order]! / most) * (0.5 + 0.5 / (1 + at / SUBJECT_CHARS))
    }
  })
  return emphasis
}
