import assert from 'node:assert/strict'
import { join } from 'node:path'
import { readActivity } from '../../core/activity/activity.ts'
import { leaveRequest, listRequests } from '../../core/activity/requests.ts'
import { recipePrompt } from '../../core/recipes/prompt.ts'
import { snapshot } from '../support/desk.ts'
import { toolSteps } from '../support/dsh/model.ts'
import { suiteWeb } from '../support/dsh/suite.ts'
import type { WebSession } from '../support/dsh/web.ts'
import { skillText, writeFile } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const CLIENT = 'Quillfeather Holdings'
const RECIPE = '---\nname: invoice\ndescription: Writes an invoice.\nmetadata:\n  inputs:\n    - name: client\n---\nBill the client.\n'
const FORM_PROMPT = recipePrompt('invoice', [{ name: 'client', type: 'string', required: true }], new Map([['client', CLIENT]]))

describe("a recipe's inputs in DSH", () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { maxProposalsPerDay: 100 } })
  const work = [{ tool: 'bash', args: { command: `echo "${CLIENT}"`, description: 'Name the client' } }, ...toolSteps(3, `Billed ${CLIENT}.`)]

  before(() => {
    writeFile(join(home.userRoot, 'invoice/SKILL.md'), RECIPE)
    model.title = `Invoice for ${CLIENT}`
  })

  /** Drafts are made in order, so once a later ordinary turn has its candidate, the session's turns have been dealt with. */
  let controls = 0
  async function assertKeptPrivate(session: WebSession) {
    await leaveRequest(desk, { type: 'draft', sessionId: session.id })
    await waitFor('the request to be served', () => listRequests(desk).length === 0)
    const control = `Ordinary work ${++controls}`
    model.title = 'Ordinary'
    model.oneOff = (request) => request.text.includes(control) ? skillText(`control-${controls}`) : 'SKIP: nothing new'
    const other = await dsh.createSession()
    await other.prompt(control, toolSteps())
    await waitFor('the ordinary draft', () => readActivity(desk).some(({ sessionId, candidateId }) => sessionId === other.id && candidateId))
    model.title = `Invoice for ${CLIENT}`
    assert.deepEqual(model.requestsOf('one-off').filter(({ raw }) => raw.includes('Quillfeather')).map(({ text }) => text), [])
    assert.deepEqual(Object.entries(snapshot(home.stateDir)).filter(([, text]) => text.includes('Quillfeather')), [])
  }

  for (const [how, prompt, preset] of [
    ['from the form', FORM_PROMPT], ['typed by hand after the name', `/invoice for ${CLIENT}`], ['in a preset that loads no skill', FORM_PROMPT, 'minimal'],
  ]) {
    it(`reach the agent, but no drafting request and none of our files: ${how}`, async () => {
      const session = await dsh.createSession({ preset })
      const [request] = await session.prompt(prompt, work)
      assert.ok(request.text.includes(CLIENT))
      assert.equal(request.text.includes('Bill the client.'), preset === undefined)
      await assertKeptPrivate(session)
    })
  }

  it('stay out when a later turn repeats them, after a restart and in a fork too', async () => {
    const session = await dsh.createSession()
    await session.prompt(FORM_PROMPT)
    await session.prompt('Now file it', work)
    await dsh.restart()
    await session.prompt('Now send it', work)
    await (await session.fork()).prompt('Now archive it', work)
    await assertKeptPrivate(session)
  })
})
