import assert from 'node:assert/strict'
import { dirname, join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { reportInjection } from '../../core/features/offering/injection/report.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import { createDesk } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { toolSteps } from '../support/dsh/model.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { writeFile, writeSkill } from '../support/home.ts'

const BODY = 'Run `docker ps --format \'{{.Names}}\'` and keep {{ cwd }}, $& and <b>标签</b>.\r\n\tSecond line.'

describe('injection in headless DSH', () => {
  const model = suiteModel()

  async function selected() {
    const { home, desk } = createDesk()
    const path = writeSkill(home.userRoot, 'containers', { body: BODY })
    await changeSelection(desk, { add: [{ path }] })
    return { home, desk, path }
  }

  it('sends the body byte for byte with its base, the same in every request and as the preview has it', async () => {
    const { home, desk, path } = await selected()
    const { requests, code } = await runHeadless({ home, model, prompt: 'List containers', steps: toolSteps(2) })
    assert.equal(code, 0)
    assert.equal(requests.length, 3)
    assert.ok(requests[0]!.system.includes(`<skill_instructions>\n${BODY}\n</skill_instructions>`))
    assert.ok(requests[0]!.system.includes(`Base directory for this skill: ${dirname(path)}\n`))
    assert.ok(requests[0]!.system.endsWith((await reportInjection(desk, [home.workspace])).text))
    assert.equal(new Set(requests.map(({ system }) => system)).size, 1)
    assert.deepEqual(readActivity(desk).filter(({ outcome }) => outcome === 'fault'), [])
  })

  it('describes the session before it exits, so that a skill can be kept for it later', async () => {
    const { home, desk } = await selected()
    const [request] = (await runHeadless({ home, model, prompt: 'Say hello' })).requests
    const { cwd, title } = readSessionInfo(desk, request!.sessionId!)!
    assert.equal(cwd, home.workspace)
    assert.match(title!, /Say hello|Scripted session/)
  })

  it('keeps the last good body for a new process while the file is broken', async () => {
    const { home, path } = await selected()
    const [first] = (await runHeadless({ home, model, prompt: 'First' })).requests
    writeFile(path, '---\nname: containers\ndescription: Use when: x\n---\nHalf-saved text')
    const [second] = (await runHeadless({ home, model, prompt: 'Second' })).requests
    assert.ok(second!.system.includes(BODY))
    assert.equal(second!.system, first!.system)
  })

  it('runs the turn without skills when the selection is from a newer release', async () => {
    const { home, desk } = await selected()
    writeFile(join(home.stateDir, 'selection.json'), '{"format": 99}')
    const { code, requests } = await runHeadless({ home, model, prompt: 'Go on' })
    assert.equal(code, 0)
    assert.ok(!requests[0]!.text.includes(BODY))
    assert.ok(readActivity(desk).some(({ outcome, detail }) => outcome === 'fault' && detail?.includes('newer Skill Desk')))
  })
})
