import { join } from 'node:path'
import { compare, ms, ratio, type Table, withCorpus } from '../support/bench.ts'
import { cliJson } from '../support/cli.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import { TestRepository } from '../support/git.ts'
import { createHome, type TestHome } from '../support/home.ts'
import { runChecked } from '../support/process.ts'
import { realRepositories } from './upstream/repositories.ts'

const SKILLS = 100
const RUNS = 9
const TITLE = 'Import from git, and updates'

/** Started with plain Node, so that the time of npx itself does not count against it. */
function runRival(bin: string, home: TestHome, args: string[]): Promise<string> {
  return runChecked(process.execPath, [bin, ...args], { cwd: home.workspace, env: { ...home.env, DISABLE_TELEMETRY: '1', DO_NOT_TRACK: '1', CI: '1' } })
}

async function beside(bin: string | undefined, repository: TestRepository): Promise<Table> {
  const rows: Table['rows'] = []
  const race = async (task: string, ours: (run: number) => Promise<void>, theirs: (run: number) => string[], homeOf: (run: number) => TestHome, before: (run: number) => unknown = () => undefined): Promise<void> => {
    const times = await compare({ before, ours, theirs: (run) => bin && runRival(bin, homeOf(run), theirs(run)) }, { runs: RUNS })
    rows.push({ 'Task': task, 'skill-desk': ms(times.ours.median), 'skills': bin ? ms(times.theirs.median) : 'not run', 'Ratio': bin ? ratio(times.theirs.median / times.ours.median) : '' })
  }
  const [ourHomes, theirHomes] = [0, 1].map(() => Array.from({ length: RUNS + 1 }, () => createHome())) as [TestHome[], TestHome[]]
  const [ourHome, theirHome] = [ourHomes[0]!, theirHomes[0]!]
  const expect = async (home: TestHome, args: string[], outcome: string): Promise<void> => {
    const count = (await cliJson<{ outcome: string }[]>(home, args)).filter((result) => result.outcome === outcome).length
    if (count < SKILLS) throw new Error(`Only ${count} of ${SKILLS} skills were ${outcome}.`)
  }
  const add = ['add', repository.url.replace('git+', ''), '--skill', '*', '--agent', 'codex', '--yes']
  await race(`Import ${SKILLS} skills`, (run) => expect(ourHomes[run]!, ['import', repository.url], 'filed'), () => add, (run) => theirHomes[run]!)

  await cliJson(ourHome, ['accept', ...(await cliJson<{ id: string }[]>(ourHome, ['list'])).map(({ id }) => id)])
  const update = (): string[] => ['update', '--project', '--yes']
  await race('Update, with no new commit', () => expect(ourHome, ['update'], 'current'), update, () => theirHome)
  const commit = (run: number): string => repository.commit('Edit the README', { 'README.md': String(run) })
  await race('Update, after a commit that changes no skill', () => expect(ourHome, ['update'], 'current'), update, () => theirHome, commit)
  const note = `Whole process, median of ${RUNS}, taking turns, on one local repository. Ours files candidates, and theirs installs. SKILLS_BIN names their bin/cli.mjs.`
  return { title: TITLE, rows, note }
}

export default withCorpus(TITLE, async () => {
  const repository = new TestRepository()
  writeCorpusSkills(join(repository.dir, 'skills'), SKILLS)
  repository.commit('Add the skills')
  return [await beside(process.env.SKILLS_BIN, repository), await realRepositories()]
})
