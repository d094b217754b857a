import { readFileSync } from 'node:fs'
import { hashOf } from '../../core/base/hash.ts'
import { readCheckouts } from './checkouts.ts'
import { corpusQueries } from './corpus.ts'
import { projectPath } from './project.ts'
import { searchableCorpus, type SearchableSkill } from './retrieval.ts'

export type Split = 'tuning' | 'held-out'

export interface LabelledPrompt {
  prompt: string
  /** The skill that the prompt is for, or for a near miss the skill that it is not for. */
  skill: SearchableSkill
}

export interface PromptSets {
  /** Every skill that a library may be drawn from. */
  pool: SearchableSkill[]
  authors: LabelledPrompt[]
  nearMisses: LabelledPrompt[]
  chineseForEnglish: LabelledPrompt[]
  englishForChinese: LabelledPrompt[]
  shortRequests: LabelledPrompt[]
  smallTalk: string[]
}

export function promptLines(split: Split, file: string): string[] {
  return readFileSync(projectPath(`test/fixtures/search/${split}/${file}.txt`), 'utf8').trim().split('\n')
}

/** The corpus's queries belong to `tuning`. `checkouts` adds the skills and queries of further repositories. */
export function promptSets(split: Split, checkouts?: string): PromptSets {
  const more = checkouts === undefined ? { skills: [], queries: [] } : readCheckouts(checkouts)
  const pool = [...more.skills, ...searchableCorpus()]
  const queries = [...(split === 'tuning' ? corpusQueries() : []), ...more.queries]
  const labelled = (prompt: string, id: string | undefined) => pool.filter((skill) => skill.id === id).map((skill) => ({ prompt, skill }))
  const written = (file: string, isChinese?: boolean) => promptLines(split, file).map((line) => {
    const [, name, prompt] = /^(\S+) (.+)/.exec(line)!
    const skill = pool.findLast((each) => each.name === name && (isChinese === undefined || /\p{sc=Han}/u.test(each.description) === isChinese))
    if (!skill) throw new Error(`The corpus has no skill ${name} for ${file}.`)
    return { prompt, skill }
  })
  return {
    pool,
    authors: queries.flatMap(({ query, relevant }) => labelled(query, relevant[0])),
    nearMisses: queries.flatMap(({ query, notRelevant }) => labelled(query, notRelevant?.[0])),
    chineseForEnglish: written('chinese-for-english', false),
    englishForChinese: written('english-for-chinese', true),
    shortRequests: split === 'tuning' ? written('short-requests') : [],
    smallTalk: promptLines(split, 'small-talk'),
  }
}

export interface TestLibrary {
  skills: SearchableSkill[]
  prompts: LabelledPrompt[]
}

/**
 * Deals the prompts out to libraries of `size` skills with distinct names. A repository's skills stay together, as when it is
 * installed, and fill at most half of a library. The rest are drawn from the whole pool, the same in every run.
 */
export function librariesFor(prompts: LabelledPrompt[], pool: SearchableSkill[], size: number): TestLibrary[] {
  const repoOf = ({ id }: SearchableSkill) => id.split(':')[0]
  return [...Map.groupBy(prompts, ({ skill }) => repoOf(skill))].flatMap(([repo, ofRepo]) => {
    const drawn = pool.map((skill) => ({ skill, order: hashOf(repo + skill.id) })).sort((a, b) => a.order.localeCompare(b.order)).map(({ skill }) => skill)
    const wanted = [...new Set(ofRepo.map(({ skill }) => skill))]
    const half = Math.ceil(size / 2)
    return Array.from({ length: Math.ceil(wanted.length / half) }, (_, part) => {
      const own = new Set([...wanted.slice(part * half, (part + 1) * half), ...drawn.filter((skill) => repoOf(skill) === repo)])
      const byName = new Map<string, SearchableSkill>()
      for (const skill of [...[...own].slice(0, half), ...drawn]) if (byName.size < size && !byName.has(skill.name)) byName.set(skill.name, skill)
      const skills = [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1))
      return { skills, prompts: ofRepo.filter(({ skill }) => Math.floor(wanted.indexOf(skill) / half) === part && skills.includes(skill)) }
    })
  })
}
