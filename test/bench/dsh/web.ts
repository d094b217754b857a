import { setTimeout as sleep } from 'node:timers/promises'
import { readPublished } from '../../../core/features/offering/injection/published.ts'
import { sessionRoot } from '../../../core/library/skills/roots.ts'
import { MAX_INJECTED_SKILLS } from '../../../core/base/limits.ts'
import { saveOptions } from '../../../core/library/options/saved-options.ts'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import type { Desk } from '../../../core/store/desk.ts'
import { acceptTool, toolCode } from '../../fixtures/tool-code.ts'
import { measure, megabytes, ms, summarize, type Table, timeOnce } from '../../support/bench.ts'
import { corpusQueries, type WrittenSkill } from '../../support/corpus.ts'
import { deskOf, draftOf, propose } from '../../support/desk.ts'
import { type Answer, load, type ScriptedModel, toolSteps } from '../../support/dsh/model.ts'
import { WebDsh, type WebSession } from '../../support/dsh/web.ts'
import { type TestHome, writeSkill } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { ownTimeOf, peakMemory, probePatches } from '../../support/dsh/probe.ts'

type Row = Table['rows'][number]

export const TURNS = 10
const WARM_UP_TURNS = 4
const TOGGLES = 20

interface Scene {
  home: TestHome
  model: ScriptedModel
  skills: WrittenSkill[]
  /** One that the model may load. */
  name: string
}

let prompts: string[] | undefined

/** Runs turns with real requests, and returns each turn's start and the arrival of each of its requests. */
async function play(session: WebSession, model: ScriptedModel, count: number, steps: (prompt: string) => Answer[]): Promise<number[][]> {
  prompts ??= corpusQueries().map(({ query }) => query).filter((query) => !query.includes('/'))
  const turns: number[][] = []
  for (const prompt of prompts.splice(0, count)) {
    prompts.push(prompt)
    const start = performance.now()
    turns.push([start, ...(await session.prompt(prompt, steps(prompt))).map(({ at }) => at)])
    model.reset()
  }
  return turns
}

/** The median time between two of the moments that `play` returns. */
function between(turns: number[][], step: number): string {
  return ms(summarize(turns.map((moments) => moments[step + 1]! - moments[step]!)).median)
}

async function withWeb<T>({ home, model }: Scene, mount: 'file' | 'none', work: (dsh: WebDsh) => Promise<T>): Promise<T> {
  const dsh = await WebDsh.start({ home, model, mount, patches: probePatches(home) })
  return work(dsh).finally(() => dsh.stop())
}

/** The same few turns with and without the plugin. DSH has read the library before them, as it has once its page is open. */
export async function measureBesideStock(scene: Scene): Promise<Row> {
  const { model, name, skills } = scene
  const run = (mount: 'file' | 'none', steps: (prompt: string) => Answer[]) => withWeb(scene, mount, async (dsh) => {
    const session = await dsh.createSession()
    await session.skillNames()
    const turns = (await play(session, model, 6, steps)).slice(1)
    return { turns, memory: megabytes(await peakMemory(session)) }
  })
  const stock = await run('none', () => [{ tool: 'skill', args: { name } }])
  const ours = await run('file', (query) => [load(name), { tool: 'skill_search', args: { query } }])
  return {
    skills: skills.length, 'prompt to request, stock': between(stock.turns, 0), 'Skill Desk': between(ours.turns, 0),
    'a step with skill': between(stock.turns, 1), 'with skill_load': between(ours.turns, 1), 'with skill_search': between(ours.turns, 2),
    'peak memory, stock': stock.memory, 'peak memory, Skill Desk': ours.memory,
  }
}

export function measureFeatures(scene: Scene): Promise<{ own: Row; actions: Row }> {
  const { home, model, skills } = scene
  const desk = deskOf(home)
  return withWeb(scene, 'file', async (dsh) => {
    const chosen = skills.slice(0, Math.min(skills.length / 2, MAX_INJECTED_SKILLS))
    await changeSelection(desk, { add: chosen.map(({ path }) => ({ path })) })
    const session = await dsh.createSession()
    await session.skillNames()
    const perRequest = async (calls: number): Promise<string> => {
      await play(session, model, WARM_UP_TURNS, () => toolSteps(calls))
      return ms(await ownTimeOf(home, session, () => play(session, model, TURNS, () => toolSteps(calls))) / TURNS / (calls + 1))
    }
    const own: Row = { skills: skills.length, injected: chosen.length, 'by default': await perRequest(2), 'drafting every turn': await perRequest(3) }
    model.oneOff = '{"load": []}'
    await saveOptions(desk, 'editor', { picker: true })
    own['picker: true'] = await perRequest(2)
    await saveOptions(desk, 'editor', {})
    model.oneOff = 'SKIP: nothing new'
    for (let kept = 0; kept < 5; kept++) writeSkill(sessionRoot(desk, session.id).path, `kept-${kept}`)
    // DSH reads every root again.
    await waitFor('the shelf', async () => (await session.skillNames()).includes('kept-4'))
    own['5 session skills'] = await perRequest(2)

    const toggles = summarize(await timeToggles(desk, chosen[0]!))
    const actions = { skills: skills.length, ...await timeVerbs(home, session), ...await timeToolSkill(scene, session), 'toggle to plugin aware, p95': ms(toggles.p95) }
    await changeSelection(desk, { remove: chosen.map(({ name }) => name) })
    return { own, actions }
  })
}

async function timeVerbs(home: TestHome, session: WebSession): Promise<Row> {
  const ids: string[] = []
  for (let at = 0; at < 20; at++) ids.push((await propose(home, draftOf(`waiting-${at}`))).id)
  const row: Row = {}
  for (const verb of ['list', 'show', 'diff', 'reject']) {
    const { median } = await measure(async (run) => {
      const { kind, text } = await session.command(`/skill-desk ${verb} ${verb === 'list' ? '' : ids[run]}`)
      if (kind !== 'success') throw new Error(text)
    }, { runs: 5 })
    row[`/skill-desk ${verb}`] = ms(median)
  }
  return row
}

async function timeToolSkill({ home, model }: Scene, session: WebSession): Promise<Row> {
  await acceptTool(home, 'counter', toolCode('counter'))
  await session.skillNames()
  const turns = await play(session, model, 1, () => [load('counter'), { tool: 'counter' }])
  return { 'loading a cold tool skill': between(turns, 1), 'calling its tool': between(turns, 2) }
}

/** From the start of the write to the running plugin's report of the new selection. */
async function timeToggles(desk: Desk, { name, path }: WrittenSkill): Promise<number[]> {
  const samples: number[] = []
  for (let toggle = 0; toggle < TOGGLES; toggle++) {
    const isOn = toggle % 2 === 1
    await sleep(150)
    samples.push(await timeOnce(async () => {
      await changeSelection(desk, isOn ? { add: [{ path }] } : { remove: [name] })
      const deadline = Date.now() + 30_000
      while (readPublished(desk)[0]?.skills.some((skill) => skill.name === name) !== isOn) {
        if (Date.now() > deadline) throw new Error('The plugin never noticed a toggle')
        await sleep(1)
      }
    }))
  }
  return samples
}
