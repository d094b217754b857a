import assert from 'node:assert/strict'
import { tokenLogSteps, writeYearOfUses } from '../fixtures/long-use.ts'
import { createDesk } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { pluginPatch } from '../support/dsh/launch.ts'
import { load } from '../support/dsh/model.ts'
import { keptMemory, probePatches } from '../support/dsh/probe.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { outcomesIn } from './drafting/rig.ts'

/** Times are in the benchmark. These hold what the times depend on. */
describe('what the plugin takes of DSH', () => {
  const model = suiteModel()
  beforeEach(() => model.reset())

  it('keeps little more memory for each session than stock DSH, with 2,000 skills', async () => {
    const { home } = createDesk()
    for (let at = 0; at < 2000; at++) writeSkill(home.userRoot, `chore-${at}`, { body: `Steps ${at}: ${'word'.repeat(at % 7)} ${crypto.randomUUID()}` })
    const perSession = async (mount: 'file' | 'none') => {
      const dsh = await WebDsh.start({ home, model, mount, patches: probePatches(home) })
      const play = async () => {
        const session = await dsh.createSession()
        await session.prompt('Do a chore', mount === 'file' ? [{ tool: 'skill_search', args: { query: 'chore steps' } }] : [])
        model.reset()
        return session
      }
      try {
        await play()
        const before = await keptMemory(await play())
        for (let more = 0; more < 3; more++) await play()
        return (await keptMemory(await play()) - before) / 4
      } finally {
        await dsh.stop()
      }
    }
    const [stock, ours] = [await perSession('none'), await perSession('file')]
    assert.ok(ours < stock + 500_000, `${ours} bytes a session, and ${stock} in stock DSH`)
  })

  it('masks a turn that printed thousands of tokens in another thread, and a small one without', async () => {
    const { home } = createDesk()
    const patches = [pluginPatch('threads', `export const apply = () => void process.on('worker', () => console.error('a thread'))`)]
    const { steps, tokens } = tokenLogSteps(home)
    const small = await runHeadless({ home, model, patches, prompt: 'Say hello' })
    const large = await runHeadless({ home, model, patches, prompt: 'Read the logs', steps })
    assert.deepEqual([small.stderr, large.stderr, outcomesIn(home).at(-1)!.outcome], ['', 'a thread\n', 'model-skipped'])
    const { text } = model.requestsOf('one-off')[0]!
    assert.deepEqual([tokens.filter((token) => text.includes(token)), text.includes('access_token=[REDACTED]')], [[], true])
  })

  it('reads only the newest of a year’s logs of uses', async () => {
    const { home } = createDesk()
    writeSkill(home.userRoot, 'rotate-logs')
    // A reader refuses a line of a newer format, and would log that.
    for (const path of writeYearOfUses(home).slice(0, -1)) writeFile(path, '{"format": 99}')
    await runHeadless({ home, model, prompt: 'Rotate the logs', steps: [load('rotate-logs')] })
    assert.deepEqual(outcomesIn(home).map(({ outcome }) => outcome), ['too-few-calls'])
  })
})
