import { setTimeout as sleep } from 'node:timers/promises'
import { tokenLogSteps, writeYearOfReviews, writeYearOfUses } from '../../fixtures/long-use.ts'
import { compare, megabytes, ms, type Table } from '../../support/bench.ts'
import { writeCorpusSkills } from '../../support/corpus.ts'
import { runHeadless } from '../../support/dsh/headless.ts'
import { type Answer, load, type ScriptedModel, toolSteps } from '../../support/dsh/model.ts'
import { keptMemory, longestStall, peakMemoryAtExit, probePatches } from '../../support/dsh/probe.ts'
import { WebDsh } from '../../support/dsh/web.ts'
import { createHome, skillText, type TestHome, writeFile, writeSkill } from '../../support/home.ts'

type Row = Table['rows'][number]
type Mount = 'file' | 'none'

export const REVIEWS = 3000
const SESSIONS = 16
/** Long enough for what follows a turn: masking, drafting and indexing. */
const AFTERMATH_MS = 4000
const RECIPE = '---\nname: invoice\ndescription: Writes an invoice.\nmetadata:\n  inputs:\n    - name: client\n---\nBill the client.\n'

const stockLoad = (name: string): Answer => ({ tool: 'skill', args: { name } })

async function besideStock(home: TestHome, model: ScriptedModel, measure: (dsh: WebDsh, mount: Mount) => Promise<string>): Promise<Row> {
  const row: Row = {}
  for (const [column, mount] of [['stock DSH', 'none'], ['Skill Desk', 'file']] as const) {
    const dsh = await WebDsh.start({ home, model, mount, patches: probePatches(home) })
    row[column] = await measure(dsh, mount).finally(() => dsh.stop())
    model.reset()
  }
  return row
}

async function afterAYear(): Promise<TestHome> {
  const home = createHome()
  writeYearOfUses(home)
  await writeYearOfReviews(home, REVIEWS)
  return home
}

export async function measureStalls(model: ScriptedModel): Promise<Row[]> {
  const stall = (home: TestHome, prompt: string, steps: Answer[]) => besideStock(home, model, async (dsh) => {
    await (await dsh.createSession()).prompt('Warm up', toolSteps(1))
    const session = await dsh.createSession()
    model.queue(skillText('count-log-lines'))
    return ms(await longestStall(session, () => session.prompt(prompt, steps).then(() => sleep(AFTERMATH_MS))))
  })
  const [logs, large, old] = [createHome(), createHome(), await afterAYear()]
  writeCorpusSkills(large.userRoot, 2000)
  writeFile(`${old.userRoot}/invoice/SKILL.md`, RECIPE)
  const pasted = `Why does this fail?\n${'12:00:01 GET /api/items 200 user=ann took=12ms\n'.repeat(20_000)}`
  return [
    { turn: '3 shell calls', ...await stall(createHome(), 'Work', toolSteps()) },
    { turn: '61 steps that print 18,300 tokens', ...await stall(logs, 'Read the logs', tokenLogSteps(logs).steps) },
    { turn: 'a prompt of 1 MB', ...await stall(createHome(), pasted, toolSteps()) },
    { turn: '3 shell calls, 2,000 skills', ...await stall(large, 'Review my pull request', toolSteps()) },
    { turn: 'a load and 3 calls, after a year', ...await stall(old, 'Work', [stockLoad('long-kept'), ...toolSteps()]) },
    { turn: 'a recipe, after a year', ...await stall(old, 'Bill them', [stockLoad('invoice')]) },
  ]
}

export async function measureMemoryOfSessions(model: ScriptedModel): Promise<Row> {
  const home = createHome()
  writeCorpusSkills(home.userRoot, 2000)
  return besideStock(home, model, async (dsh, mount) => {
    const kept: number[] = []
    for (let count = 0; count <= SESSIONS; count++) {
      const session = await dsh.createSession()
      await session.prompt('Review my pull request', mount === 'file' ? [{ tool: 'skill_search', args: { query: 'review' } }] : [])
      if (count % SESSIONS === 0) kept.push(await keptMemory(session))
    }
    return `${((kept[1]! - kept[0]!) / SESSIONS / 1e6).toFixed(1)} MB`
  })
}

export async function measureAge(model: ScriptedModel): Promise<Row[]> {
  const homes = { fresh: createHome(), 'after a year': await afterAYear() }
  const turnIn = (home: TestHome) => () => runHeadless({ home, model, prompt: 'Work', steps: [load('chore'), ...toolSteps()], patches: probePatches(home) })
  for (const home of Object.values(homes)) writeSkill(home.userRoot, 'chore')
  const times = await compare({ fresh: turnIn(homes.fresh), 'after a year': turnIn(homes['after a year']) }, { runs: 7, warmUps: 1 })
  return Object.entries(homes).map(([name, home]) => ({ home: name, time: ms(times[name].median), 'peak memory': megabytes(peakMemoryAtExit(home)) }))
}
