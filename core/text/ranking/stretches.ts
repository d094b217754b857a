import type { Stretch } from './tally.ts'

/** The weight of one mention, by its place in the skill. */
const WORTH = { name: 6, description: 3, exclusion: 0.5, opening: 1.3, heading: 1.3, prose: 0.35, code: 0.2, fence: 0 }
const OPENING_CHARS = 2000

/** From where a description says what the skill is not for, to the end of that sentence. */
const EXCLUSION = new RegExp(
  String.raw`(?:\b(?:do not|don't|not|never) (?:use|trigger|for|invoke|activate|load|apply|intended)\b|\bskip (?:for|when|if)\b` +
    String.raw`|(?<=\. )for [^.]{1,200}\bsee\b|不适用|不适合|不用于|不要用|不触发|不应)(?:[^.。!?\n]|\.(?=\S))*`,
  'g',
)
const FENCE = /[ \t]*(?:```|~~~)/y

function stretchTo(end: number, worth: number): Stretch {
  // Phrases deep in a body would double the index for next to no gain.
  return { end, worth, withPhrases: worth > WORTH.prose }
}

export function stretchesOfName(name: string): Stretch[] {
  return [stretchTo(name.length, WORTH.name)]
}

export function stretchesOfRequests(requests: string): Stretch[] {
  return [stretchTo(requests.length, WORTH.description)]
}

/** Takes the description in lower case. */
export function stretchesOfDescription(description: string): Stretch[] {
  const stretches: Stretch[] = []
  for (const { index, 0: exclusion } of description.matchAll(EXCLUSION))
    stretches.push(stretchTo(index, WORTH.description), stretchTo(index + exclusion.length, WORTH.exclusion))
  stretches.push(stretchTo(description.length, WORTH.description))
  return stretches
}

function isFence(body: string, lineStart: number): boolean {
  const first = body[lineStart]
  if (first !== '`' && first !== '~' && first !== ' ' && first !== '\t') return false
  FENCE.lastIndex = lineStart
  return FENCE.test(body)
}

export function stretchesOfBody(body: string): Stretch[] {
  let last = stretchTo(0, WORTH.opening)
  const stretches = [last]
  let inCode = false
  for (let start = 0; start < body.length; start = last.end) {
    let worth = inCode ? WORTH.code : body[start] === '#' ? WORTH.heading : start < OPENING_CHARS ? WORTH.opening : WORTH.prose
    if (isFence(body, start)) {
      inCode = !inCode
      worth = WORTH.fence
    }
    const end = body.indexOf('\n', start) + 1 || body.length
    if (worth === last.worth) last.end = end
    else stretches.push((last = stretchTo(end, worth)))
  }
  return stretches
}
