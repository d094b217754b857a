import { join } from 'node:path'
import { build } from 'esbuild'
import { searchSkills } from '../../core/text/ranking/search.ts'
import { buildIndex } from '../../core/text/ranking/skill-index.ts'
import { compare, LIBRARY_SIZES, measure, megabytes, ms, ratio, summarize, type Table, withCorpus } from '../support/bench.ts'
import { runCli } from '../support/cli.ts'
import { type CorpusQuery, writeCorpusSkills } from '../support/corpus.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { createHome, type TestHome, writeFile } from '../support/home.ts'
import { startProcess } from '../support/process.ts'
import { projectPath } from '../support/project.ts'
import { answerableQueries, retrievalScores, searchableCorpus } from '../support/retrieval.ts'
import type { Costs } from './search/fresh-process.ts'
import { type Method, RIVALS } from './search/rivals.ts'

type Row = Table['rows'][number]

const RESCAN_NOTE = "A turn's first request costs one search, or a rescan too where DSH's watcher is not running. Later requests cost neither."

const ours: Method = (skills) => {
  const index = buildIndex(skills)
  return (query) => searchSkills(index, query).map(({ skill }) => skill.id)
}

async function quality(): Promise<Table> {
  const queries = answerableQueries()
  const slices: Record<string, (query: CorpusQuery) => boolean> = {
    all: () => true, English: ({ lang }) => lang === 'en', Chinese: ({ lang }) => lang === 'zh',
  }
  const methods = Object.entries({ 'Skill Desk': ours, ...RIVALS })
  const searches = new Map<string, ReturnType<Method>>()
  const skills = searchableCorpus()
  // Copies, or ours would know them from the round before.
  const built = await compare(Object.fromEntries(methods.map(([method, indexOf]) =>
    [method, () => searches.set(method, indexOf(skills.map((skill) => ({ ...skill }))))])), { runs: 3, warmUps: 0 })
  const rows: Row[] = []
  for (const [method, search] of searches) {
    const answers = new Map<string, string[]>()
    const { median, p95 } = await measure((run) => answers.set(queries[run]!.query, search(queries[run]!.query).slice(0, 8)), { runs: queries.length - 20, warmUps: 20 })
    const scores = Object.entries(slices).map(([slice, isIn]) => {
      const { hitAt1, recallAt8 } = retrievalScores((query) => answers.get(query)!, queries.filter(isIn))
      return [slice, `${hitAt1.toFixed(1)} / ${recallAt8.toFixed(1)}`]
    })
    rows.push({ method, ...Object.fromEntries(scores), 'index from nothing': ms(built[method]!.median), 'search, median': ms(median), p95: ms(p95) })
  }
  const note = `hit@1 / recall@8 in percent, over ${skills.length} skills and ${queries.length} queries labelled by the skills' authors. ` +
    "Indexing is the median of three, taking turns. dsh-skill-tools' method reads only a body's first 2,000 characters."
  return { title: 'Search quality', rows, note }
}

async function printedBy<T>(home: TestHome, ...args: string[]): Promise<T> {
  const { code, stdout, stderr } = await startProcess(process.execPath, args, { env: { ...process.env, ...home.env } }).exit
  if (code !== 0) throw new Error(stderr)
  return JSON.parse(stdout) as T
}

async function entryCosts(home: TestHome, skills: number): Promise<Row> {
  const queries = writeFile(join(home.dir, 'queries.json'), JSON.stringify(answerableQueries().map(({ query }) => query)))
  const script = projectPath('test/bench/search/package-entry.mjs')
  const { times, memory } = await printedBy<{ times: Record<string, number[]>; memory: number }>(home, script, home.userRoot, queries)
  const both = (call: string) => times[call]!.map(ms).join(' / ')
  return {
    skills, import: both('import'), discoverSkills: both('discover'), buildIndex: both('build'), 'first search': ms(times.search![0]!),
    'search, p95': ms(summarize(times.search!).p95), 'peak memory': megabytes(memory),
  }
}

async function indexCosts(home: TestHome, skills: number): Promise<Row> {
  // Bundled, since Node's own TypeScript support would add to the memory. It is inside the package, to find the dictionary.
  const script = projectPath('dist/test/fresh-process.mjs')
  const banner = { js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url)' }
  await build({ entryPoints: [projectPath('test/bench/search/fresh-process.ts')], outfile: script, bundle: true, platform: 'node', format: 'esm', banner })
  const [cold, cached] = [await printedBy<Costs>(home, script), await printedBy<Costs>(home, script)]
  const cli = await measure(() => runCli(home, ['search', 'review a pull request']), { runs: 5 })
  return {
    skills, 'first ever index': ms(cold.open), 'in a new process': ms(cached.open), 'after one edit': ms(cached.edit),
    'loading the dictionary': ms(cached.dictionary), 'search, p95': ms(cached.search), 'matches with a rescan': ms(cached.turn),
    'longest block': ms(Math.max(cold.stall, cached.stall)), 'overlapping pairs': ms(cached.pairs),
    'peak memory, searching': megabytes(Math.max(cold.indexMemory, cached.indexMemory)),
    'with rescans and pairs': megabytes(Math.max(cold.memory, cached.memory)), 'skill-desk search': ms(cli.median),
  }
}

async function addedBytes(model: ScriptedModel, home: TestHome, skills: number): Promise<Row> {
  const prompts = answerableQueries().filter((_, at) => at % 140 === 0).map(({ query }) => `Task: ${query}`)
  const bytesOf = async (where: TestHome, mount: 'file' | 'none', prompt: string) => {
    model.reset()
    return (await runHeadless({ home: where, model, mount, prompt, steps: ['Done.'], config: { enabled: false } })).requests[0]!.bytes
  }
  const added: number[] = []
  let stock: number | undefined
  for (const prompt of prompts) {
    const bare = await bytesOf(createHome(), 'none', prompt)
    added.push(await bytesOf(home, 'file', prompt) - bare)
    stock ??= await bytesOf(home, 'none', prompt) - bare
  }
  const most = Math.max(...added)
  return { skills, 'stock DSH adds': stock!, 'we add, median': summarize(added).median, 'we add, at most': most, 'smaller by at least': ratio(stock! / most) }
}

/** Ten different tasks are the worst case, as each brings its own list. */
async function sessionBytes(model: ScriptedModel, home: TestHome, skills: number): Promise<Row> {
  const tasks = answerableQueries().filter((_, at) => at % 55 === 0).map(({ query }) => query)
  const bytesOf = async (where: TestHome, mount: 'file' | 'none') => {
    model.reset()
    const dsh = await WebDsh.start({ home: where, model, mount, config: { enabled: false } })
    try {
      const session = await dsh.createSession()
      const sizes: number[] = []
      for (const task of tasks) sizes.push((await session.prompt(task))[0]!.bytes)
      return { last: sizes.at(-1)!, all: sizes.reduce((sum, size) => sum + size) }
    } finally {
      await dsh.stop()
    }
  }
  const [bare, stock, ours] = [await bytesOf(createHome(), 'none'), await bytesOf(home, 'none'), await bytesOf(home, 'file')]
  return {
    skills, 'stock DSH adds in all': stock.all - bare.all, 'we add in all': ours.all - bare.all,
    'stock DSH adds to the tenth': stock.last - bare.last, 'we add to the tenth': ours.last - bare.last,
  }
}

export default withCorpus('Search', async () => {
  const [entries, costs, sizes, sessions]: [Row[], Row[], Row[], Row[]] = [[], [], [], []]
  const model = await ScriptedModel.start()
  try {
    for (const size of LIBRARY_SIZES) {
      const home = createHome()
      writeCorpusSkills(home.userRoot, size)
      entries.push(await entryCosts(home, size))
      costs.push(await indexCosts(home, size))
      sizes.push(await addedBytes(model, home, size))
      if (size <= 1000) sessions.push(await sessionBytes(model, home, size))
    }
  } finally {
    await model.stop()
  }
  return [
    await quality(),
    { title: 'The package entry, in a script of its own', rows: entries, note: 'Two figures are the first call and a second on skills read afresh.' },
    { title: 'The search index', rows: costs, note: RESCAN_NOTE },
    { title: 'Bytes that skills add to the first request', rows: sizes, note: 'Over stock DSH with no skills, for the same prompt.' },
    { title: 'Bytes that skills add over ten turns', rows: sessions, note: 'Ten unrelated tasks in one session of DSH Web, one request each.' },
  ]
})
