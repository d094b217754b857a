import assert from 'node:assert/strict'
import { join } from 'node:path'
import { listPending } from '../../../core/library/candidate.ts'
import { readSessionInfo } from '../../../core/library/skills/session-info.ts'
import { purgeCandidate } from '../../../core/features/upkeep/purge.ts'
import { madeUp } from '../../fixtures/secret-forms.ts'
import { bash, toolSteps } from '../../support/dsh/model.ts'
import { suiteWeb } from '../../support/dsh/suite.ts'
import type { WebSession } from '../../support/dsh/web.ts'
import { skillText, writeFile } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { filesWith, outcomeOf, outcomesIn, pendingIn } from './rig.ts'

describe('a secret that a session has once given away', () => {
  const { home, desk, model, dsh } = suiteWeb()
  let session: WebSession
  let secret: string

  beforeEach(async function () {
    secret = `Qz7${madeUp(this.currentTest!.title, 17)}`
    model.title = 'A task'
    session = await dsh.createSession()
  })

  async function turn(prompt: string, steps = toolSteps()) {
    const earlier = outcomesIn(home, session.id).length
    await session.prompt(prompt, steps)
    return (await outcomeOf(home, session.id, earlier + 1)).outcome
  }

  function assertNowhere() {
    const start = secret.slice(0, 6)
    assert.deepEqual(filesWith(home, start), [])
    assert.deepEqual(model.requestsOf('one-off').filter(({ raw }) => raw.includes(start)), [])
  }

  const titleStarts = (start: string) => waitFor('the title', () => readSessionInfo(desk, session.id)?.title?.startsWith(start))

  it('is masked where a later turn uses it without a label, after a restart too', async () => {
    const logIn = [bash(`echo admin ${secret}`), ...toolSteps(2, `Logged in with ${secret}.`)]
    await turn(`For later, the password is ${secret}`, [])
    assert.equal(await turn('Log in', logIn), 'model-skipped')
    await dsh.restart()
    assert.equal(await turn('Log in again', logIn), 'model-skipped')
    assertNowhere()
  })

  it('does not come back with the title after a purge, where no rule knew it', async () => {
    secret = 'orangejuice'
    model.title = `Try ${secret}`
    await turn(`Try ${secret} later`, [])
    await titleStarts('Try')
    model.queue(skillText('log-in', { body: `Type ${secret}.` }))
    assert.equal(await turn('Log in'), 'drafted')
    await purgeCandidate(desk, listPending(desk)[0]!.id)
    await turn('Thanks', [])
    await dsh.restart()
    assert.deepEqual(filesWith(home, secret), [])
  })

  it('is masked where it is the whole reply to the agent’s question, after a restart too', async () => {
    secret = 'hunter2x'
    await turn('Update the server', ['What is the sudo password?'])
    await turn(secret, [])
    await dsh.restart()
    assert.equal(await turn('Update it now', [bash(`echo ${secret}`), ...toolSteps(2)]), 'model-skipped')
    assertNowhere()
  })

  it('is masked where it is all that a command prints of a password file', async () => {
    secret = 'walrus7pie'
    writeFile(join(home.workspace, 'db-password'), `${secret}\n`)
    assert.equal(await turn('Connect', [bash('cat db-password'), ...toolSteps(2)]), 'model-skipped')
    assertNowhere()
  })

  it("is masked in the model's draft and in its reason for a skip", async () => {
    model.queue(skillText('log-in', { body: `Type ${secret} and wait.` }), `SKIP: it only typed ${secret}`)
    await turn(`Log in, password: ${secret}`)
    await turn('Once more')
    assert.match(pendingIn(home)[0]!.text, /Type \[REDACTED\] and wait/)
    assertNowhere()
  })

  it('is masked in a title that repeats it', async () => {
    model.title = `Signing in with ${secret} today`
    await turn(`Sign in, password: ${secret}`, [])
    await titleStarts('Signing in with [REDACTED] today')
    assertNowhere()
  })

  it('is masked in a title that DSH has cut from the prompt', async () => {
    model.title = { status: 400 }
    await turn(`connect postgres://admin:${secret}@db.example.com/app`, [])
    await titleStarts('connect postgres://admin:[REDACTED]')
    assertNowhere()
  })
})
