import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { readPlugins } from '../../core/library/activity/plugin-status.ts'
import { listRequests } from '../../core/library/activity/requests.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { taskSkill } from '../fixtures/task-skills.ts'
import { createDesk, snapshot } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { bash, load, toolSteps } from '../support/dsh/model.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { WebDsh, type WebSession } from '../support/dsh/web.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'
import { gate, pendingIn } from './drafting/rig.ts'

/** A running DSH may write into the folder while it is being emptied. */
const remove = (folder: string) => waitFor('the deletion', () => (rmSync(folder, { recursive: true, force: true }), true))

describe('no fault of the plugin harms DSH', () => {
  const model = suiteModel()
  let home, desk
  beforeEach(() => {
    ({ home, desk } = createDesk())
    model.reset()
  })
  const completeTurn = async (config?: unknown) => {
    const run = await runHeadless({ home, model, config, prompt: 'Do the work', steps: toolSteps(3) })
    assert.deepEqual([run.code, model.requestsOf('agent').length], [0, 4], run.stderr)
    return run
  }

  it('reports wrong options by name, and still injects', async () => {
    await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'style', { body: 'Write tersely.' }) }] })
    await completeTurn({ minToolCalls: 'three', loadToolName: 'run_code', nonsense: 1 })
    const reported = readActivity(desk).filter(({ outcome }) => outcome === 'bad-option').map(({ detail }) => /"(\w+)"/.exec(detail)[1])
    assert.deepEqual(reported.sort(), ['loadToolName', 'minToolCalls', 'nonsense'])
    assert.match(model.requestsOf('agent')[0].system, /Write tersely/)
    assert.deepEqual(model.requestsOf('one-off'), [])
  })

  it('survives a file where its state folder should be', async () => {
    writeFile(home.stateDir, 'not a folder')
    await completeTurn()
  })

  it('sets aside truncated state', async () => {
    for (const file of ['selection.json', 'options.json']) writeFile(join(home.stateDir, file), '{ "format": 1, "mo')
    await completeTurn()
    assert.equal(Object.keys(snapshot(join(home.stateDir, 'damaged'))).length, 2)
  })

  it('stays off, and says so, over state of a newer format', async () => {
    writeFile(join(home.stateDir, 'format.json'), '{ "format": 2 }')
    assert.match((await completeTurn()).stderr, /newer Skill Desk/)
    assert.deepEqual(snapshot(home.stateDir), { 'format.json': '{ "format": 2 }' })
  })

  it('carries on when its state is deleted while DSH runs', async () => {
    const dsh = await WebDsh.start({ home, model })
    try {
      const session = await dsh.createSession()
      await waitFor('the live session', () => readPlugins(desk)[0]?.liveSessions.includes(session.id))
      await remove(home.stateDir)
      await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'style', { body: 'Write tersely.' }) }] })
      assert.match((await session.prompt('Hello'))[0].system, /Write tersely/)
      await waitFor('the plugin to show again', () => readPlugins(desk).length === 1)
    } finally {
      await dsh.stop()
    }
    assert.deepEqual(readPlugins(desk), [])
  })

  async function assertCompletes(session: WebSession, prompt: string, steps = toolSteps()) {
    const requests = await session.prompt(prompt, steps)
    assert.match(JSON.stringify((await session.events()).findLast(({ type }) => type === 'turn/end')), /completed/)
    return requests
  }
  const candidate = (name: string) => waitFor(`the candidate ${name}`, () => pendingIn(home).some((each) => each.name === name))

  it('drafts and injects again after the whole home is deleted in the middle of a draft', async () => {
    const dsh = await WebDsh.start({ home, model, config: { picker: true } })
    try {
      const held = gate()
      model.queue({ text: taskSkill('sum-csv'), after: held.opened })
      await assertCompletes(await dsh.createSession(), 'Total the CSV')
      await model.waitForRequest('one-off')
      await remove(home.dshHome)
      held.open()
      await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'style', { body: 'Write tersely.' }) }] })
      model.queue(taskSkill('rotate-logs'))
      assert.match((await assertCompletes(await dsh.createSession(), 'Rotate the logs'))[0].system, /Write tersely/)
      await candidate('rotate-logs')
    } finally {
      await dsh.stop()
    }
  })

  for (const [disk, code] of [['full', 'ENOSPC'], ['read-only', 'EROFS']]) {
    const breakDisk = () => writeFile(join(home.dir, 'broken'), code)
    const env = () => ({ NODE_OPTIONS: `--import=${new URL('broken-disk.ts', import.meta.url).href}`, BROKEN_DISK: join(home.dir, 'broken') })
    const WORK = [load('notes'), bash('echo More. >> .dsh/skills/notes/SKILL.md'), { tool: 'skill_search', args: { query: 'notes' } }, ...toolSteps()]
    const fillLibrary = async () => {
      writeSkill(home.projectRoot, 'notes')
      await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'style', { body: 'Write tersely.' }) }] })
    }
    const assertServed = ({ system, toolResults }) => assert.match([system, ...toolResults].join(), /Write tersely[^]*Steps of notes[^]*`notes`/)

    it(`injects, loads and searches in a headless turn whose state is ${disk} from the start`, async () => {
      await fillLibrary()
      breakDisk()
      const before = snapshot(home.stateDir)
      const { code, requests, stderr } = await runHeadless({ home, model, env: env(), config: { catalogTokens: 0 }, prompt: 'Do the work', steps: WORK })
      assert.deepEqual([code, requests.length, snapshot(home.stateDir)], [0, WORK.length, before], stderr)
      assertServed(requests.at(-1))
    })

    it(`completes turns while its state becomes ${disk} in the middle of a draft, and drafts again afterwards`, async () => {
      await fillLibrary()
      const dsh = await WebDsh.start({ home, model, env: env() })
      try {
        const session = await dsh.createSession()
        const held = gate()
        model.queue({ text: taskSkill('sum-csv'), after: held.opened })
        await assertCompletes(session, 'Total the CSV')
        await model.waitForRequest('one-off')
        const flag = breakDisk()
        held.open()
        assertServed((await assertCompletes(session, 'Do the work', WORK)).at(-1))
        assert.equal((await session.command('/skill-desk draft')).kind, 'error')
        assert.equal(model.requestsOf('one-off').length, 1, 'a draft that cannot be filed is not paid for again and again')
        rmSync(flag)
        model.queue(taskSkill('rotate-logs'))
        await assertCompletes(session, 'Rotate the logs')
        await candidate('rotate-logs')
        await waitFor('no request', () => listRequests(desk).length === 0)
      } finally {
        await dsh.stop()
      }
    })
  }
})
