import { SIGNATURE_TERMS, signatureOf } from './signature.ts'
import { stretchesOfBody, stretchesOfDescription, stretchesOfName, stretchesOfRequests } from './stretches.ts'
import { BODY, DESCRIPTION, type Field, NAME, Tally } from './tally.ts'
import { MOSTLY_UNSPACED, normalise, SOME_UNSPACED } from './terms.ts'

export interface Searchable {
  name: string
  description: string
  whenToUse?: string | undefined
  body?: string | undefined
}

/** All that the index keeps of one skill. It depends on no other skill, so an edit leaves the rest as they are. */
export interface Analysis {
  ids: Int32Array
  /** For each id, how much the skill is about that term: 1 to `FULL_WEIGHT`. */
  weights: Uint8Array
  signature: Int32Array
  /** The name and description, normalised and in lower case, for completing and correcting a query. */
  summary: string
}

export const FULL_WEIGHT = 255

const SATURATION = 1.5
/** BM25's length normalisation, with fixed typical lengths instead of the library's averages. */
const LENGTH = { [NAME]: { typical: 3, b: 0.5 }, [DESCRIPTION]: { typical: 40, b: 0.3 }, [BODY]: { typical: 1000, b: 0.7 } }
/** The share of a weight for which summary and body are scored separately, so a term in both beats a term repeated in one. */
const APART = 0.7

/** A Chinese skill is full of English names and code, so this share of Chinese is enough to make it one. */
const MOSTLY = 0.35

/** The rest of a long request is mostly what was pasted into it. */
const MAX_REQUEST_CHARS = 600
/** Requests count for less than a description, or skills that have none would lose to their neighbours. A person's own recur more. */
const REQUEST_WORTH = { cases: 0.5, person: 0.65 }

const tally = new Tally()

function saturate(mentions: number): number {
  return mentions / (mentions + SATURATION)
}

function scaleOf(part: Field): number {
  const { typical, b } = LENGTH[part]
  return 1 / (1 - b + (b * tally.lengths[part]!) / typical)
}

function weighTerms(): Uint8Array {
  const nameScale = scaleOf(NAME)
  const descriptionScale = scaleOf(DESCRIPTION)
  const bodyScale = scaleOf(BODY)
  const weights = new Uint8Array(tally.size)
  for (let row = 0; row < weights.length; row++) {
    const inSummary = tally.mentions(row, NAME) * nameScale + tally.mentions(row, DESCRIPTION) * descriptionScale
    const inBody = tally.mentions(row, BODY) * bodyScale
    const weight = (1 - APART) * saturate(inSummary + inBody) + (APART * (saturate(inSummary) + saturate(inBody))) / 2
    weights[row] = weight * FULL_WEIGHT + 0.5
    weights[row] ||= 1
  }
  return weights
}

function markScript(): void {
  const shareIn = (part: Field): number => tally.unspaced[part]! / (tally.lengths[part]! || 1)
  const share = tally.lengths[BODY] === 0 ? shareIn(DESCRIPTION) : (shareIn(DESCRIPTION) + shareIn(BODY)) / 2
  if (share > 0) tally.mark(SOME_UNSPACED)
  if (share >= MOSTLY) tally.mark(MOSTLY_UNSPACED)
}

export function analyse(skill: Searchable, bodyIndexChars: number): Analysis {
  const name = normalise(skill.name).toLowerCase()
  const description = normalise(`${skill.description}\n${skill.whenToUse ?? ''}`).toLowerCase()
  const body = normalise((skill.body ?? '').slice(0, bodyIndexChars))
  tally.clear()
  tally.count(name, NAME, stretchesOfName(name))
  tally.count(description, DESCRIPTION, stretchesOfDescription(description))
  tally.count(body, BODY, stretchesOfBody(body))
  const signature = signatureOf(tally)
  markScript()
  return { ids: Int32Array.from(tally.ids), weights: weighTerms(), signature, summary: `${name}\n${description}` }
}

/** Analyses requests for a skill as if they were its description. Their language does not become the skill's. */
export function analyseRequests(requests: readonly string[], source: keyof typeof REQUEST_WORTH): Analysis {
  const text = normalise(requests.map((request) => request.slice(0, MAX_REQUEST_CHARS)).join('\n'))
  tally.clear()
  tally.count(text, DESCRIPTION, stretchesOfRequests(text))
  if (tally.unspaced[DESCRIPTION]! > 0) tally.mark(SOME_UNSPACED)
  const weights = weighTerms().map((weight) => Math.ceil(weight * REQUEST_WORTH[source]))
  return { ids: Int32Array.from(tally.ids), weights, signature: new Int32Array(SIGNATURE_TERMS), summary: '' }
}
