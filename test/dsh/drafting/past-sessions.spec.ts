import assert from 'node:assert/strict'
import { listRequests } from '../../../core/library/activity/requests.ts'
import { CLI_PATH, cliJson } from '../../support/cli.ts'
import { createDesk } from '../../support/desk.ts'
import { bash, toolSteps } from '../../support/dsh/model.ts'
import { suiteModel } from '../../support/dsh/suite.ts'
import { WebDsh } from '../../support/dsh/web.ts'
import { skillText } from '../../support/home.ts'
import { startProcess } from '../../support/process.ts'
import { waitFor } from '../../support/wait.ts'
import { gate, pendingIn } from './rig.ts'

describe('learning from the sessions that DSH recorded before Skill Desk was there', () => {
  const { home, desk } = createDesk()
  const model = suiteModel()
  let dsh: WebDsh
  before(async () => {
    dsh = await WebDsh.start({ home, model, mount: 'none' })
    for (const prompt of ['Rotate the logs', 'Rotate the logs, please']) await (await dsh.createSession()).prompt(prompt, toolSteps())
    const session = await dsh.createSession()
    await session.prompt('Install left-pad', [bash('echo npm install'), 'Installed.'])
    await session.prompt('No, we use pnpm here', ['Understood.'])
    await dsh.restart({ mount: 'file', config: { maxProposalsPerDay: 1 } })
  })
  after(() => dsh.stop())

  it('cancels what is not done at Ctrl-C', async () => {
    const slow = gate()
    model.queue({ text: 'SKIP: late', after: slow.opened })
    const run = startProcess(process.execPath, [CLI_PATH, 'learn', '--yes'], { cwd: home.workspace, env: home.env })
    await model.waitForRequest('one-off')
    await waitFor('both requests', () => listRequests(desk).length === 2)
    await run.stop('SIGINT')
    assert.match((await run.exit).stdout, /Cancelled: 2/)
    assert.deepEqual(listRequests(desk), [])
    slow.open()
  })

  it('drafts on a yes, with what came before a correction, and does not repeat itself', async () => {
    model.reset()
    model.oneOff = ({ text }) => skillText(text.includes('we use pnpm') ? 'use-pnpm' : 'rotate-logs', { body: text.includes('we use pnpm') ? 'Only pnpm.' : 'Compress, then delete.' })
    const { results } = await cliJson(home, ['learn', '--yes'])
    assert.deepEqual(results.map(({ outcome }) => outcome), ['drafted', 'drafted'])
    assert.deepEqual(pendingIn(home).map(({ name }) => name), ['use-pnpm', 'rotate-logs'])
    const [correction, task] = model.requestsOf('one-off')
    assert.match(correction.text, /Install left-pad[^]*npm install[^]*we use pnpm/)
    assert.match(task.text, /came up in 2 of the person's sessions/)
    assert.equal((await cliJson(home, ['learn', '--yes'])).calls, 0)
  })
})
