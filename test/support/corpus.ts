import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { writeFile } from './home.ts'

export interface CorpusSkill {
  /** `repo:dir` */
  id: string
  repo: string
  dir: string
  text: string
  /** The other paths in the skill's folder. */
  files: string[]
  /** The verdict of DSH's own loader. */
  dsh:
    | { loaded: true; name: string; description: string; modelInvocable: boolean; userInvocable: boolean }
    | { loaded: false; cause: string; message: string }
}

export interface CorpusQuery {
  query: string
  relevant: string[]
  notRelevant?: string[]
  source: string
  lang: string
  kind: 'trigger' | 'task' | 'negative'
}

export interface WrittenSkill {
  name: string
  description: string
  path: string
  text: string
}

export const hasCorpus = Boolean(process.env.SKILL_CORPUS)
export const NO_CORPUS = 'skipped: SKILL_CORPUS is not set'

/** `describe` for tests that need the corpus. Without it they are reported as skipped. */
export function describeWithCorpus(title: string, suite: (this: Mocha.Suite) => void): void {
  if (hasCorpus) describe(title, suite)
  else describe(title, () => { it(NO_CORPUS) })
}

function readRows<T>(file: string): T[] {
  if (!process.env.SKILL_CORPUS) throw new Error('SKILL_CORPUS is not set')
  const bytes = readFileSync(join(process.env.SKILL_CORPUS, file))
  const text = (file.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString()
  return text.split('\n').filter(Boolean).map((line) => JSON.parse(line) as T)
}

let skills: CorpusSkill[] | undefined

export function corpusSkills(): CorpusSkill[] {
  return skills ??= readRows<CorpusSkill>('skills.jsonl.gz')
}

export function corpusQueries(): CorpusQuery[] {
  return readRows<CorpusQuery>('queries.jsonl')
}

/**
 * Writes `count` real skills that DSH loads, taken evenly from the whole corpus.
 * A name that comes round again gets a number, so any count gives that many distinct skills.
 */
export function writeCorpusSkills(root: string, count: number): WrittenSkill[] {
  const loadable = corpusSkills().flatMap(({ text, dsh }) => (dsh.loaded ? [{ ...dsh, text }] : []))
  const stride = Math.max(1, loadable.length / count)
  const taken = new Set<string>()
  return Array.from({ length: count }, (_, index) => {
    const original = loadable[Math.floor(index * stride) % loadable.length]!
    const name = taken.has(original.name) ? `${original.name}-${index}` : original.name
    taken.add(name)
    const text = name === original.name ? original.text : original.text.replace(/^name:.*$/m, `name: ${name}`)
    return { name, description: original.description, text, path: writeFile(join(root, name, 'SKILL.md'), text) }
  })
}
