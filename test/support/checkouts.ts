import { readdirSync, readFileSync } from 'node:fs'
import { basename, join, sep } from 'node:path'
import { parseSkill } from '../../core/text/front-matter/skill-file.ts'
import type { CorpusQuery } from './corpus.ts'
import type { SearchableSkill } from './retrieval.ts'

const CASE_FILE = /^(evals|trigger[-_]\w+|test-prompts)\.json$/
/** So that a skill with many cases does not outweigh the others. */
const CASES_PER_SKILL = 4

type Case = Record<string, string | boolean | undefined>

function casesIn(path: string): { query: string; triggers: boolean }[] {
  const json = JSON.parse(readFileSync(path, 'utf8'))
  const cases: Case[] = Array.isArray(json) ? json : json.evals ?? json.queries ?? json.test_cases ?? []
  return cases.filter(({ type }) => type !== 'edge_case').flatMap((each) => {
    const query = each.prompt ?? each.query ?? each.q
    const isNegative = each.should_trigger === false || each.expect === 'no-trigger' || each.type === 'should_not_trigger'
    return typeof query === 'string' ? [{ query, triggers: !isNegative }] : []
  })
}

/** The skills of the repositories that are checked out in `folder`, and the prompts that their authors filed under them. */
export function readCheckouts(folder: string): { skills: SearchableSkill[]; queries: CorpusQuery[] } {
  const skills: SearchableSkill[] = []
  const queries: CorpusQuery[] = []
  for (const repo of readdirSync(folder).sort()) {
    const files = readdirSync(join(folder, repo), { recursive: true, encoding: 'utf8' }).sort()
    for (const file of files.filter((path) => basename(path) === 'SKILL.md')) {
      const parsed = parseSkill(readFileSync(join(folder, repo, file), 'utf8'))
      if (!parsed.loads || !parsed.fields.modelInvocable) continue
      const { name, description } = parsed.fields
      const id = `${repo}:${name}`
      if (skills.some((skill) => skill.id === id)) continue
      skills.push({ id, name, description, body: parsed.body })
      const cases = files.filter((path) => CASE_FILE.test(basename(path)) && path.split(sep).includes(name))
        .flatMap((path) => casesIn(join(folder, repo, path)))
      for (const triggers of [true, false]) {
        for (const { query } of cases.filter((each) => each.triggers === triggers).slice(0, CASES_PER_SKILL)) {
          const label = triggers ? { kind: 'task' as const, relevant: [id] } : { kind: 'negative' as const, relevant: [], notRelevant: [id] }
          queries.push({ query, source: id, lang: /\p{sc=Han}/u.test(query) ? 'zh' : 'en', ...label })
        }
      }
    }
  }
  return { skills, queries }
}
