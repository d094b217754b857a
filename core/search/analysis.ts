import { signatureOf } from './signature.ts'
import { fold, forEachTerm, type TermKind, UNSPACED_SCRIPT } from './terms.ts'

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
  /** The name's and description's words as spelled, for completing and correcting a query. */
  words: string[]
}

export const FULL_WEIGHT = 255

/** What one mention counts for, by where it stands. */
const MENTION = { name: 6, description: 3, exclusion: 0.5, opening: 1.3, heading: 1.3, prose: 0.35, code: 0.2 }
const OPENING_CHARS = 2000
const SATURATION = 1.5
/** BM25's length normalisation, against fixed typical lengths where BM25 takes the library's averages. */
const LENGTH = { name: { typical: 3, b: 0.5 }, description: { typical: 40, b: 0.3 }, body: { typical: 1000, b: 0.7 } }
/** The share of a weight that summary and body earn apart, so that a term in both beats a term repeated in one. */
const APART = 0.7

/** From where a description says what the skill is not for, to the end of that sentence. */
const EXCLUSION = new RegExp(
  String.raw`(?:\b(?:do not|don't|not|never) (?:use|trigger|for|invoke|activate|load|apply|intended)\b|\bskip (?:for|when|if)\b` +
    String.raw`|(?<=\. )for [^.]{1,200}\bsee\b|不适用|不适合|不用于|不要用|不触发|不应)(?:[^.。!?\n]|\.(?=\S))*`,
  'g',
)
const FENCE = /^\s*(?:```|~~~)/

interface Tally {
  id: number
  kind: TermKind
  name: number
  description: number
  body: number
}
type Part = keyof typeof LENGTH

/** Used again for each skill. V8 would move millions of fresh ones to the old heap, which it lets grow to hundreds of megabytes. */
const spareTallies: Tally[] = []
const MAX_SPARE_TALLIES = 20_000

function blankTally(index: number, id: number, kind: TermKind): Tally {
  const tally = spareTallies[index] ?? { id, kind, name: 0, description: 0, body: 0 }
  if (index < MAX_SPARE_TALLIES) spareTallies[index] = tally
  tally.id = id
  tally.kind = kind
  tally.name = tally.description = tally.body = 0
  return tally
}

function saturate(mentions: number): number {
  return mentions / (mentions + SATURATION)
}

export function analyse(skill: Searchable, bodyIndexChars: number): Analysis {
  const tallies = new Map<number, Tally>()
  const lengths = { name: 0, description: 0, body: 0 }
  const words = new Set<string>()

  function count(folded: string, part: Part, mention: number): void {
    // Phrases deep in a body would double the index for next to no gain.
    const withPhrases = mention > MENTION.prose
    let length = 0
    forEachTerm(folded, (id, kind, start, end) => {
      if (kind === 'phrase' && !withPhrases) return
      if (kind === 'word' || kind === 'bigram') length++
      let tally = tallies.get(id)
      if (!tally) tallies.set(id, (tally = blankTally(tallies.size, id, kind)))
      if (part === 'body') tally.body += mention
      else {
        tally[part] += mention
        if (kind === 'word') words.add(folded.slice(start, end))
      }
    })
    lengths[part] += length
  }

  count(fold(skill.name), 'name', MENTION.name)
  const summary = fold(`${skill.description}\n${skill.whenToUse ?? ''}`)
  count(summary.replace(EXCLUSION, ''), 'description', MENTION.description)
  for (const exclusion of summary.match(EXCLUSION) ?? []) count(exclusion, 'description', MENTION.exclusion)

  let inCode = false
  let offset = 0
  for (const line of fold((skill.body ?? '').slice(0, bodyIndexChars)).split(/\r?\n/)) {
    if (FENCE.test(line)) inCode = !inCode
    else
      count(
        line,
        'body',
        MENTION[inCode ? 'code' : line.startsWith('#') ? 'heading' : offset < OPENING_CHARS ? 'opening' : 'prose'],
      )
    offset += line.length + 1
  }

  const scaleOf = (part: Part): number => 1 / (1 - LENGTH[part].b + (LENGTH[part].b * lengths[part]) / LENGTH[part].typical)
  const scale = { name: scaleOf('name'), description: scaleOf('description'), body: scaleOf('body') }
  const terms = [...tallies.values()]
  const weights = terms.map((term) => {
    const inSummary = term.name * scale.name + term.description * scale.description
    const inBody = term.body * scale.body
    const weight = (1 - APART) * saturate(inSummary + inBody) + (APART * (saturate(inSummary) + saturate(inBody))) / 2
    return Math.max(1, Math.round(weight * FULL_WEIGHT))
  })
  const ids = terms.map(({ id }) => id)
  if (terms.some(({ kind }) => kind === 'bigram')) {
    ids.push(UNSPACED_SCRIPT)
    weights.push(FULL_WEIGHT)
  }
  return { ids: new Int32Array(ids), weights: new Uint8Array(weights), signature: signatureOf(terms), words: [...words] }
}
