import MiniSearch from 'minisearch'
import { stem } from 'porter2'
import { CHINESE_FILLER, STOP_WORDS } from '../../../core/text/ranking/stop-words.ts'
import type { SearchableSkill } from '../../support/retrieval.ts'

/** Builds an index, and gives a search over it that answers with skill ids, best first. */
export type Method = (skills: SearchableSkill[]) => (query: string) => string[]

const OPENING = 2000
const isHan = (term: string): boolean => term >= '\u3400'

function tokenizer(withCharacters: boolean): (text: string) => string[] {
  const stems = new Map<string, string>()
  return (text) => {
    const terms: string[] = []
    for (const run of text.normalize('NFKC').toLowerCase().replace(CHINESE_FILLER, ' ').match(/[\u3400-\u9fff]+|[a-z\d]+/g) ?? []) {
      if (isHan(run)) {
        for (let at = 1; at < run.length; at++) terms.push(run.slice(at - 1, at + 1))
        if (withCharacters || run.length === 1) terms.push(...run)
      } else if (!STOP_WORDS.has(run)) {
        if (!stems.has(run)) stems.set(run, stem(run))
        terms.push(stems.get(run)!)
      }
    }
    return terms
  }
}

/** For each term, each skill's mentions, where one in field `f` counts for `worth(f, that field's length / the average)`. */
function invert(fields: string[][][], worth: (field: number, relativeLength: number) => number, merge: (a: number, b: number) => number) {
  const average = fields[0]!.map((_, field) => fields.reduce((sum, skill) => sum + skill[field]!.length, 0) / fields.length || 1)
  const postings = new Map<string, Map<number, number>>()
  fields.forEach((skill, position) => skill.forEach((terms, field) => {
    const mention = worth(field, terms.length / average[field]!)
    for (const term of terms) {
      let list = postings.get(term)
      if (!list) postings.set(term, list = new Map())
      list.set(position, merge(list.get(position) ?? 0, mention))
    }
  }))
  return (term: string) => {
    const list = postings.get(term) ?? new Map<number, number>()
    return { list, idf: Math.log(1 + (fields.length - list.size + 0.5) / (list.size + 0.5)) }
  }
}

function ranked(scores: Float64Array): number[] {
  return [...scores.keys()].filter((position) => scores[position]! > 0).sort((a, b) => scores[b]! - scores[a]!)
}

/** As dsh-skill-tools describes it: weighted presence in three fields, with weak hits hidden. Its weights are not published. */
const skillTools: Method = (skills) => {
  const termsOf = tokenizer(false)
  const fields = skills.map(({ name, description, body }) => [name, description, body.slice(0, OPENING)].map(termsOf))
  const lookUp = invert(fields, (field) => 3 - field, Math.max)
  return (query) => {
    const scores = new Float64Array(skills.length)
    const covered = new Float64Array(skills.length)
    let asked = 0
    for (const { list, idf } of [...new Set(termsOf(query))].map(lookUp)) {
      asked += idf
      list.forEach((weight, position) => {
        scores[position]! += idf * weight
        covered[position]! += idf
      })
    }
    const order = ranked(scores)
    const tierOf = (position: number): number => Math.min(2, Math.floor(4 * covered[position]! / asked))
    return order.filter((position) => scores[position]! >= 0.3 * scores[order[0]!]! && tierOf(position) > 0)
      .sort((a, b) => tierOf(b) - tierOf(a)).map((position) => skills[position]!.id)
  }
}

/** BM25F with the field weights that a search on the whole corpus found best. */
const tunedBm25f: Method = (skills) => {
  const termsOf = tokenizer(true)
  const fields = skills.map(({ name, description, body }) => [name, description, body.slice(0, OPENING), body.slice(OPENING)].map(termsOf))
  const lookUp = invert(fields, (field, length) => [20, 3, 1, 0.3][field]! / (0.5 + 0.5 * length), (a, b) => a + b)
  return (query) => {
    const scores = new Float64Array(skills.length)
    for (const term of new Set(termsOf(query))) {
      const { list, idf } = lookUp(term)
      const worth = idf * (term.length === 1 && isHan(term) ? 0.3 : 1)
      list.forEach((mentions, position) => { scores[position]! += worth * mentions / (2 + mentions) })
    }
    return ranked(scores).map((position) => skills[position]!.id)
  }
}

const plainMiniSearch: Method = (skills) => {
  const index = new MiniSearch({ fields: ['name', 'description', 'body'] })
  index.addAll(skills)
  return (query) => index.search(query).map(({ id }) => id as string)
}

export const RIVALS: Record<string, Method> = {
  "dsh-skill-tools' method, rebuilt": skillTools,
  'Tuned BM25F': tunedBm25f,
  'MiniSearch as it comes, whole bodies': plainMiniSearch,
}
