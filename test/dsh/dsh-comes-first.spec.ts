import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { readActivity } from '../../core/activity/activity.ts'
import { readPlugins } from '../../core/activity/plugin-status.ts'
import { changeSelection } from '../../core/selection/change-selection.ts'
import { createDesk, snapshot } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { ScriptedModel, toolSteps } from '../support/dsh/model.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('no fault of the plugin harms DSH', () => {
  let home, desk, model
  beforeEach(async () => {
    ({ home, desk } = createDesk())
    model = await ScriptedModel.start()
  })
  afterEach(() => model.stop())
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
      rmSync(home.stateDir, { recursive: true })
      await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'style', { body: 'Write tersely.' }) }] })
      assert.match((await session.prompt('Hello'))[0].system, /Write tersely/)
      await waitFor('the plugin to show again', () => readPlugins(desk).length === 1)
    } finally {
      await dsh.stop()
    }
    assert.deepEqual(readPlugins(desk), [])
  })
})
