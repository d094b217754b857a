import { readFileSync } from 'node:fs'
import type { Profiler } from 'node:inspector'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { readPublished } from '../../core/injection/published.ts'
import { MAX_INJECTED_SKILLS } from '../../core/limits.ts'
import { changeSelection } from '../../core/selection/change-selection.ts'
import type { Desk } from '../../core/state/desk.ts'
import { LIBRARY_SIZES, ms, summarize, type Table, timeOnce, withCorpus } from '../support/bench.ts'
import { corpusQueries, writeCorpusSkills, type WrittenSkill } from '../support/corpus.ts'
import { createDesk } from '../support/desk.ts'
import { ScriptedModel, toolSteps } from '../support/dsh/model.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { writeFile } from '../support/home.ts'
import { projectPath } from '../support/project.ts'
import { waitFor } from '../support/wait.ts'

const TITLE = 'Injection in DSH Web'
const WARM_UP_TURNS = 4
const TURNS = 20
const TOGGLES = 20

/** A second plugin that samples DSH's main thread from the first timed turn to the end of the last. */
const PROFILER = `
import { writeFileSync } from 'node:fs'
import { Session } from 'node:inspector'
export function apply(ctx) {
  const inspector = new Session()
  inspector.connect()
  ctx.on('session/event', (_session, { type, data }) => {
    if (type !== 'turn/start') return
    if (data.turn === ${WARM_UP_TURNS + 1}) {
      inspector.post('Profiler.enable')
      inspector.post('Profiler.setSamplingInterval', { interval: 250 })
      inspector.post('Profiler.start')
    } else if (data.turn === ${WARM_UP_TURNS + TURNS + 1}) {
      inspector.post('Profiler.stop', (_error, { profile }) => writeFileSync(new URL('profile.json', import.meta.url), JSON.stringify(profile)))
    }
  })
}`

/** The milliseconds in which the innermost frame outside Node itself was the plugin's. */
function ownTime({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile): number {
  const plugin = pathToFileURL(projectPath('dist/plugin.js')).href
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const parents = new Map(nodes.flatMap(({ id, children = [] }) => children.map((child) => [child, id])))
  const isOurs = (id: number | undefined): boolean => {
    const url = id === undefined ? undefined : byId.get(id)!.callFrame.url
    return url !== undefined && (url.startsWith('file:') ? url === plugin : isOurs(parents.get(id!)))
  }
  return samples.reduce((sum, id, index) => sum + (isOurs(id) ? timeDeltas[index + 1] ?? 0 : 0), 0) / 1000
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

async function measureSize(model: ScriptedModel, size: number): Promise<Table['rows'][number]> {
  const { home, desk } = createDesk()
  const chosen = writeCorpusSkills(home.userRoot, size).slice(0, MAX_INJECTED_SKILLS)
  await changeSelection(desk, { add: chosen.map(({ path }) => ({ path })) })
  const dsh = await WebDsh.start({ home, model, patches: [{ insert: [{ id: 'profiler', name: writeFile(join(home.dir, 'profiler.mjs'), PROFILER) }] }] })
  try {
    const session = await dsh.createSession()
    const prompts = corpusQueries().map(({ query }) => query).filter((query) => !query.includes('/'))
    // DSH's own first reading of the library is not part of a warm turn.
    await session.skillNames()
    let requests = 0
    for (let turn = 0; turn <= WARM_UP_TURNS + TURNS; turn++) {
      const sent = await session.prompt(prompts[turn]!, toolSteps(2))
      if (turn >= WARM_UP_TURNS && turn < WARM_UP_TURNS + TURNS) requests += sent.length
      model.reset()
    }
    const profile = await waitFor('the profile', () => JSON.parse(readFileSync(join(home.dir, 'profile.json'), 'utf8')) as Profiler.Profile)
    const toggles = summarize(await timeToggles(desk, chosen[0]!))
    return {
      'Skills': size,
      'Injected': chosen.length,
      'Plugin’s own time a request': ms(ownTime(profile) / requests),
      'Toggle to plugin aware, median': ms(toggles.median),
      'p95': ms(toggles.p95),
    }
  } finally {
    await dsh.stop()
  }
}

export default withCorpus(TITLE, async () => {
  const model = await ScriptedModel.start()
  const rows = []
  for (const size of LIBRARY_SIZES) rows.push(await measureSize(model, size))
  model.stop()
  const note = `Own time is the mean over ${TURNS} turns of three requests, by a sampling profiler, for all of the plugin: injection, catalog and logs. ` +
    'A request reads the selection itself, so it never waits for the watcher that the toggle figures measure.'
  return [{ title: TITLE, rows, note }]
})
