import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { searchSkills } from '../../core/search/search.ts'
import { buildIndex } from '../../core/search/skill-index.ts'
import { compare, LIBRARY_SIZES, measure, megabytes, ms, ratio, summarize, type Table, timeOnce, withCorpus } from '../support/bench.ts'
import { runCli } from '../support/cli.ts'
import { type CorpusQuery, writeCorpusSkills } from '../support/corpus.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { type Answer, ScriptedModel } from '../support/dsh/model.ts'
import { createHome, type TestHome } from '../support/home.ts'
import { startProcess } from '../support/process.ts'
import { projectPath } from '../support/project.ts'
import { answerableQueries, retrievalScores, searchableCorpus } from '../support/retrieval.ts'
import type { Costs } from './search/fresh-process.ts'
import { type Method, RIVALS } from './search/rivals.ts'

type Row = Table['rows'][number]

/** Left out when studying failures. Their scores were looked at to check that a change is general, so they are not a blind test. */
const HELD_OUT = /^(coreyhaines31\/|kangarooking\/cognitive|KKKKhazix\/)/

const RESCAN_NOTE = "A turn's first request costs one search, or a rescan too where DSH's watcher is not running. Later requests cost neither."

const ours: Method = (skills) => {
  const index = buildIndex(skills)
  return (query) => searchSkills(index, query).map(({ skill }) => skill.id)
}

async function quality(): Promise<Table> {
  const queries = answerableQueries()
  const slices: Record<string, (query: CorpusQuery) => boolean> = {
    all: () => true, English: ({ lang }) => lang === 'en', Chinese: ({ lang }) => lang === 'zh', 'held out': ({ source }) => HELD_OUT.test(source),
  }
  const rows: Row[] = []
  for (const [method, indexOf] of Object.entries({ 'Skill Desk': ours, ...RIVALS })) {
    const skills = searchableCorpus()
    let search!: ReturnType<Method>
    const built = await timeOnce(() => { search = indexOf(skills) })
    const answers = new Map<string, string[]>()
    const { p95 } = await measure((run) => answers.set(queries[run]!.query, search(queries[run]!.query).slice(0, 8)), { runs: queries.length - 20, warmUps: 20 })
    const scores = Object.entries(slices).map(([slice, isIn]) => {
      const { hitAt1, recallAt8 } = retrievalScores((query) => answers.get(query)!, queries.filter(isIn))
      return [slice, `${hitAt1.toFixed(1)} / ${recallAt8.toFixed(1)}`]
    })
    rows.push({ method, ...Object.fromEntries(scores), 'index from nothing': ms(built), 'search, p95': ms(p95) })
  }
  const note = `hit@1 / recall@8 in percent, over ${searchableCorpus().length} skills and ${queries.length} queries labelled by the skills' authors.`
  return { title: 'Search quality', rows, note }
}

async function indexCosts(home: TestHome, skills: number): Promise<Row> {
  // Bundled, since Node's own TypeScript support would add to the memory.
  const script = join(home.dir, 'fresh-process.mjs')
  const banner = { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url)' }
  await build({ entryPoints: [projectPath('test/bench/search/fresh-process.ts')], outfile: script, bundle: true, platform: 'node', format: 'esm', banner })
  const inFreshProcess = async (): Promise<Costs> => {
    const { code, stdout, stderr } = await startProcess(process.execPath, [script], { env: { ...process.env, ...home.env } }).exit
    if (code !== 0) throw new Error(stderr)
    return JSON.parse(stdout) as Costs
  }
  const [cold, cached] = [await inFreshProcess(), await inFreshProcess()]
  const cli = await measure(() => runCli(home, ['search', 'review a pull request']), { runs: 5 })
  return {
    skills, 'first ever index': ms(cold.open), 'in a new process': ms(cached.open), 'after one edit': ms(cached.edit),
    'search, p95': ms(cached.search), 'matches with a rescan': ms(cached.turn),
    'longest block': ms(Math.max(cold.stall, cached.stall)), 'overlapping pairs': ms(cached.pairs),
    'peak memory': megabytes(Math.max(cold.memory, cached.memory)), 'skill-desk search': ms(cli.median),
  }
}

async function inDsh(model: ScriptedModel, home: TestHome, skills: number, name: string): Promise<[size: Row, time: Row]> {
  const prompts = answerableQueries().filter((_, at) => at % 45 === 0).map(({ query }) => query)
  const turn = async (where: TestHome, mount: 'file' | 'none', run: number, steps: Answer[] = []) => {
    model.reset()
    const prompt = `Task: ${prompts[run % prompts.length]}`
    return (await runHeadless({ home: where, model, mount, prompt, steps: [...steps, 'Done.'], config: { enabled: false } })).requests
  }
  const runs = skills > 1000 ? 2 : 6
  const bare: number[] = []
  for (let run = 0; run <= runs; run++) bare.push((await turn(createHome(), 'none', run))[0]!.bytes)

  rmSync(join(home.stateDir, 'cache'), { recursive: true, force: true })
  const firstEver = await timeOnce(() => turn(home, 'file', 0))
  const added = { ours: [] as number[], stock: [] as number[] }
  const times = await compare({
    ours: async (run) => added.ours.push((await turn(home, 'file', run))[0]!.bytes - bare[run]!),
    stock: async (run) => added.stock.push((await turn(home, 'none', run))[0]!.bytes - bare[run]!),
    oursLoading: (run) => turn(home, 'file', run, [{ tool: 'skill_load', args: { name } }]),
    stockLoading: (run) => turn(home, 'none', run, [{ tool: 'skill', args: { name } }]),
  }, { runs })
  const [most, stock] = [Math.max(...added.ours), summarize(added.stock).median]
  return [
    { skills, 'stock DSH adds': stock, 'we add, median': summarize(added.ours).median, 'we add, at most': most, 'smaller by at least': ratio(stock / most) },
    {
      skills, 'stock DSH': ms(times.stock.median), 'Skill Desk': ms(times.ours.median), 'with no cache yet': ms(firstEver),
      'stock, loading a skill': ms(times.stockLoading.median), 'Skill Desk, loading a skill': ms(times.oursLoading.median),
    },
  ]
}

export default withCorpus('Search', async () => {
  const tables = [await quality()]
  const model = await ScriptedModel.start()
  const [costs, sizes, times]: [Row[], Row[], Row[]] = [[], [], []]
  try {
    for (const size of LIBRARY_SIZES) {
      const home = createHome()
      const { name } = writeCorpusSkills(home.userRoot, size).find(({ text }) => !text.includes('disable-model-invocation'))!
      costs.push(await indexCosts(home, size))
      const [bytes, time] = await inDsh(model, home, size, name)
      sizes.push(bytes)
      times.push(time)
    }
  } finally {
    await model.stop()
  }
  return [
    ...tables,
    { title: 'The search index', rows: costs, note: RESCAN_NOTE },
    { title: 'Bytes that skills add to the first request', rows: sizes, note: 'Over stock DSH with no skills, for the same prompt.' },
    { title: 'A headless turn, from start to exit', rows: times, note: 'Medians, with a scripted model that answers at once.' },
  ]
})
