import { parseSkill } from '../../core/text/front-matter/skill-file.ts'
import { corpusQueries, type CorpusQuery, corpusSkills } from './corpus.ts'

export interface SearchableSkill { id: string; name: string; description: string; body: string }

/** The corpus skills that DSH would offer the model. */
export function searchableCorpus(): SearchableSkill[] {
  return corpusSkills().flatMap(({ id, text }) => {
    const parsed = parseSkill(text)
    if (!parsed.loads || !parsed.fields.modelInvocable) return []
    return [{ id, name: parsed.fields.name, description: parsed.fields.description, body: parsed.body }]
  })
}

export function answerableQueries(): CorpusQuery[] {
  return corpusQueries().filter(({ relevant }) => relevant.length > 0)
}

/** Percentages over the queries, for a search that gives skill ids, best first. */
export function retrievalScores(search: (query: string) => string[], queries = answerableQueries()): { hitAt1: number; recallAt8: number } {
  let hits = 0
  let recall = 0
  for (const { query, relevant } of queries) {
    const ids = search(query).slice(0, 8)
    hits += Number(relevant.includes(ids[0] ?? ''))
    recall += relevant.filter((id) => ids.includes(id)).length / relevant.length
  }
  return { hitAt1: 100 * hits / queries.length, recallAt8: 100 * recall / queries.length }
}
