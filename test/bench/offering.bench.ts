import { join } from 'node:path'
import { catalogFor } from '../../core/features/offering/catalog/catalog.ts'
import { describedFor } from '../../core/features/offering/catalog/described.ts'
import { loadToolSchema } from '../../core/features/offering/catalog/load-tool.ts'
import { searchToolSchema } from '../../core/features/offering/catalog/search-tool.ts'
import { resolveOptions } from '../../core/library/options/options.ts'
import { analyseRequests } from '../../core/text/ranking/analysis.ts'
import { ExampleList, withExamples } from '../../core/text/ranking/examples.ts'
import { searchSkills } from '../../core/text/ranking/search.ts'
import { SegmentPacker } from '../../core/text/ranking/segment.ts'
import { buildIndex, type SkillIndex } from '../../core/text/ranking/skill-index.ts'
import { stockCatalog } from '../../core/text/stock-catalog.ts'
import { ratio, summarize, type Table, withCorpus } from '../support/bench.ts'
import { type LabelledPrompt, librariesFor, promptSets, type PromptSets, type Split } from '../support/prompt-sets.ts'

type Row = Table['rows'][number]

const SIZES = [200, 300, 1000]
const options = resolveOptions().values
const bytesOf = (sent: unknown): number => Buffer.byteLength(JSON.stringify(sent))
const TOOL_BYTES = bytesOf([searchToolSchema(options), loadToolSchema(options)])
const percent = (outcomes: boolean[]): string => (outcomes.length > 0 ? `${(100 * outcomes.filter(Boolean).length / outcomes.length).toFixed(1)}%` : '')

function indexed(prompts: LabelledPrompt[], { pool }: PromptSets, size: number) {
  return librariesFor(prompts, pool, size).map((library) => ({
    prompts: library.prompts,
    index: buildIndex(library.skills.map((skill) => ({ ...skill, origin: 'dirs' as const, modelInvocable: true }))),
  }))
}

type Library = ReturnType<typeof indexed>[number]

function placeOf(index: SkillIndex, { prompt, skill }: LabelledPrompt): number {
  return searchSkills(index, prompt).findIndex(({ name }) => name === skill.name)
}

function placeScores(places: number[]): Row {
  return { first: percent(places.map((place) => place === 0)), 'first eight': percent(places.map((place) => place >= 0)) }
}

async function firstRequests(libraries: Library[]): Promise<Row> {
  const runs = []
  for (const { index, prompts } of libraries) {
    const stockBytes = bytesOf(stockCatalog(index.skills))
    for (const labelled of prompts) {
      const { text, described, named } = await catalogFor(labelled.prompt, index.skills, async () => index, options)
      const isDescribed = described.some(({ name }) => name === labelled.skill.name)
      const confident = searchSkills(index, labelled.prompt).filter((hit) => hit.confident).map(({ name }) => name === labelled.skill.name)
      const saving = stockBytes / (bytesOf(text) + TOOL_BYTES)
      runs.push({ isDescribed, isNamed: isDescribed || named.includes(labelled.skill.name), place: placeOf(index, labelled), confident, saving })
    }
  }
  const savings = runs.map(({ saving }) => saving)
  return {
    prompts: runs.length,
    named: percent(runs.map(({ isNamed }) => isNamed)),
    described: percent(runs.map(({ isDescribed }) => isDescribed)),
    ...placeScores(runs.map(({ place }) => place)),
    'has a confident hit': percent(runs.map(({ confident }) => confident.length > 0)),
    'confident is right': percent(runs.flatMap(({ confident }) => confident)),
    'fewer bytes, median': ratio(summarize(savings).median),
    'at least': ratio(Math.min(...savings)),
  }
}

function quiet(sets: PromptSets, size: number): Row {
  const chat = indexed(sets.authors, sets, size).flatMap(({ index }) => sets.smallTalk.map((prompt) => ({ index, prompt })))
  const isConfident = (index: SkillIndex, { prompt, skill }: LabelledPrompt) => searchSkills(index, prompt).some((hit) => hit.confident && hit.name === skill.name)
  return {
    skills: size,
    'small talk with descriptions': percent(chat.map(({ index, prompt }) => describedFor(index, prompt).length > 0)),
    'with a confident hit': percent(chat.map(({ index, prompt }) => searchSkills(index, prompt).some((hit) => hit.confident))),
    'near misses that are confident': percent(indexed(sets.nearMisses, sets, size).flatMap(({ index, prompts }) => prompts.map((each) => isConfident(index, each)))),
  }
}

function withKnown(index: SkillIndex, known: LabelledPrompt[], as: 'cases' | 'past requests'): SkillIndex {
  const byPosition = Map.groupBy(known, ({ skill }) => index.skills.findIndex(({ name }) => name === skill.name))
  const served = new ExampleList()
  const cases = [...byPosition].flatMap(([position, prompts]) => {
    if (as === 'past requests') return prompts.flatMap(({ prompt }) => (served.add(position, prompt.slice(0, 200)), []))
    const packer = new SegmentPacker()
    packer.add(analyseRequests(prompts.map(({ prompt }) => prompt), 'cases'))
    return { segment: packer.pack(), slot: 0, position }
  })
  return withExamples(index, served, cases)
}

/** Each prompt is searched for in an index that knows other prompts, and never that one. */
function withExperience(libraries: Library[]): Row[] {
  const FOLDS = 4
  const row = (known: string, as: 'cases' | 'past requests', foldOf: (each: LabelledPrompt, at: number, all: LabelledPrompt[]) => number): Row => {
    const places = libraries.flatMap(({ index, prompts }) => Array.from({ length: FOLDS }, (_, fold) => {
      const asked = prompts.filter((each, at) => foldOf(each, at, prompts) % FOLDS === fold)
      const experienced = withKnown(index, prompts.filter(({ prompt }) => !asked.some((each) => each.prompt === prompt)), as)
      return asked.map((each) => placeOf(experienced, each))
    }).flat())
    return { 'search also knows': known, ...placeScores(places) }
  }
  return [
    { 'search also knows': 'nothing', ...placeScores(libraries.flatMap(({ index, prompts }) => prompts.map((each) => placeOf(index, each)))) },
    row("the skills' other prompts, as cases", 'cases', (_, at) => at),
    row('the same, as past requests', 'past requests', (_, at) => at),
    row("only other skills' cases", 'cases', ({ skill }, _, all) => [...new Set(all.map((each) => each.skill))].indexOf(skill)),
  ]
}

async function tablesFor(split: Split): Promise<Table[]> {
  const checkouts = process.env.SKILL_CHECKOUTS && join(process.env.SKILL_CHECKOUTS, split)
  const sets = promptSets(split, checkouts)
  if (sets.authors.length === 0) return [{ title: `Offering, ${split}`, rows: [], note: 'skipped: SKILL_CHECKOUTS is not set' }]
  const kinds = { "the authors'": sets.authors, 'Chinese, for English skills': sets.chineseForEnglish, 'English, for Chinese skills': sets.englishForChinese }
  const rows: Row[] = []
  for (const [kind, prompts] of Object.entries(kinds)) {
    for (const size of SIZES) rows.push({ kind, skills: size, ...(await firstRequests(indexed(prompts, sets, size))) })
  }
  return [
    { title: `The right skill in the first request, ${split}`, rows, note: "Bytes are our catalog and two tools, against stock DSH's list alone." },
    { title: `Prompts that no skill is for, ${split}`, rows: SIZES.map((size) => quiet(sets, size)) },
    { title: `Search with experience, 1,000 skills, ${split}`, rows: withExperience(indexed(sets.authors, sets, 1000)) },
  ]
}

/** The held-out prompts are scored only on request, so that they stay out of sight while ranking is tuned. */
export default withCorpus('Offering', () => tablesFor(process.env.BENCH_SPLIT === 'held-out' ? 'held-out' : 'tuning'))
