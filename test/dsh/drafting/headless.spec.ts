import assert from 'node:assert/strict'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { listRequests } from '../../../core/library/activity/requests.ts'
import { requestDraft } from '../../../core/features/learning/ask.ts'
import { readSavedTurn } from '../../../core/features/learning/saved-turns.ts'
import { taskSkill } from '../../fixtures/task-skills.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { deskOf } from '../../support/desk.ts'
import { type HeadlessOptions, runHeadless, startHeadless } from '../../support/dsh/headless.ts'
import { toolSteps } from '../../support/dsh/model.ts'
import { suiteModel } from '../../support/dsh/suite.ts'
import { createHome, type TestHome, writeFile } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { gate, outcomesIn, pendingIn } from './rig.ts'

describe('drafting in headless DSH', () => {
  const model = suiteModel()
  let home: TestHome
  beforeEach(() => {
    home = createHome()
    model.reset()
  })
  const turn = (options: Partial<HeadlessOptions> = {}) => ({ home, model, prompt: 'Total the sales CSV', steps: toolSteps(3, 'The total is 42.'), ...options })
  const smallTalk = (options: Partial<HeadlessOptions> = {}) => runHeadless(turn({ prompt: 'Hello', steps: ['Hi.'], ...options }))
  const outcomes = () => outcomesIn(home).map(({ outcome }) => outcome)

  it('files one candidate from one call, which the agent gets only once it is accepted', async () => {
    model.queue(taskSkill('sum-csv'))
    const run = await runHeadless(turn())
    assert.deepEqual([run.code, run.stdout.trim()], [0, 'The total is 42.'])
    const [call, ...more] = model.requestsOf('one-off')
    assert.equal(more.length, 0)
    for (const part of ['Total the sales CSV', 'echo step 3', 'The total is 42.']) assert.ok(call!.text.includes(part), part)
    assert.deepEqual([call!.body.model, call!.body.max_tokens], [run.requests[0]!.body.model, 4096])
    const [candidate] = pendingIn(home)
    assert.deepEqual([candidate!.kind, candidate!.text, candidate!.evidence[0]!.task], ['new', taskSkill('sum-csv'), 'Total the sales CSV'])
    assert.deepEqual(outcomes(), ['drafted'])

    assert.ok(!(await smallTalk()).requests.some(({ raw }) => raw.includes('sum-csv')))
    await cliJson(home, ['accept', candidate!.id])
    assert.ok((await smallTalk()).requests[0]!.raw.includes('sum-csv'))
  })

  it('exits at headlessWaitMs, and the next process finishes the draft within the same allowance', async () => {
    model.queue({ text: taskSkill('rotate-logs'), after: gate().opened }, taskSkill('sum-csv'))
    // Were the exit held for the grace too, the test would time out.
    const config = { headlessWaitMs: 1500, shutdownGraceMs: 600_000, maxProposalsPerDay: 1 }
    const run = await runHeadless(turn({ config }))
    assert.deepEqual([run.code, run.stdout.trim(), outcomes()], [0, 'The total is 42.', ['draft-postponed']])
    await model.waitForRequest('one-off')
    await smallTalk({ config: { maxProposalsPerDay: 1 } })
    assert.deepEqual(pendingIn(home).map(({ name, evidence }) => [name, evidence[0]!.task]), [['sum-csv', 'Total the sales CSV']])
    assert.deepEqual(listRequests(deskOf(home)), [])
  })

  for (const signal of ['SIGKILL', 'SIGTERM'] as const) {
    it(`finishes a draft that ${signal} cut short`, async () => {
      model.queue({ after: gate().opened }, taskSkill('sum-csv'))
      const dsh = startHeadless(turn({ config: { shutdownGraceMs: 100 } }))
      await model.waitForRequest('one-off')
      await dsh.stop(signal)
      assert.equal(pendingIn(home).length, 0)
      await smallTalk()
      assert.deepEqual(pendingIn(home).map(({ name }) => name), ['sum-csv'])
      assert.equal(model.requestsOf('one-off').length, 2)
    })
  }

  it('has one whole candidate after a kill -9 at any step once its request is on disk', async function () {
    this.timeout(600_000)
    const env = { NODE_OPTIONS: `--import=${new URL('kill-at.ts', import.meta.url).href}` }
    for (let step = 0; ; step++) {
      home = createHome()
      model.reset()
      model.queue(taskSkill('sum-csv'), taskSkill('sum-csv'))
      const { code } = await runHeadless(turn({ env: { ...env, KILL_AT: String(step) } }))
      const wasQueued = model.requestsOf('one-off').length + listRequests(deskOf(home)).length > 0
      await smallTalk()
      const found = pendingIn(home).map(({ text, evidence }) => [text, evidence.length, readSavedTurn(deskOf(home), evidence[0]!.turnId)?.request])
      assert.deepEqual([found, listRequests(deskOf(home))], [wasQueued ? [[taskSkill('sum-csv'), 1, 'Total the sales CSV']] : [], []], `step ${step}`)
      if (code === 0) return assert.ok(step >= 5)
    }
  })

  it('lets a draft finish within shutdownGraceMs', async () => {
    model.queue({ text: taskSkill('sum-csv'), delayMs: 1000 })
    const dsh = startHeadless(turn({ config: { shutdownGraceMs: 4500 } }))
    await model.waitForRequest('one-off')
    await dsh.stop('SIGTERM')
    assert.equal(pendingIn(home).length, 1)
  })

  it('holds the allowance across processes that draft at once, and makes no call once it is spent', async () => {
    const both = gate()
    model.queue({ text: taskSkill('sum-csv'), after: both.opened }, { text: taskSkill('rotate-logs'), after: both.opened })
    const config = { maxProposalsPerDay: 1, headlessWaitMs: 120_000 }
    const runs = [runHeadless(turn({ config })), runHeadless(turn({ config, prompt: 'Rotate the logs' }))]
    await model.waitForRequest('one-off', 2)
    both.open()
    await Promise.all(runs)
    await runHeadless(turn({ config }))
    assert.equal(pendingIn(home).length, 1)
    assert.deepEqual(outcomes().sort(), ['allowance-spent', 'draft-refused', 'drafted'])
    assert.equal(model.requestsOf('one-off').length, 2)
  })

  it('files one candidate a task, with every turn as evidence, when four processes draft into one home at once', async () => {
    const all = gate()
    const tasks = ['sum-csv', 'sum-csv', 'sum-csv', 'rotate-logs'] as const
    model.queue(...tasks.map((task) => ({ text: taskSkill(task), after: all.opened })))
    const runs = tasks.map((_, at) => runHeadless(turn({ config: { headlessWaitMs: 120_000 }, prompt: `Task ${at}` })))
    await model.waitForRequest('one-off', tasks.length)
    all.open()
    assert.deepEqual((await Promise.all(runs)).map(({ code }) => code), [0, 0, 0, 0])
    assert.deepEqual(pendingIn(home).map(({ name, evidence }) => `${name} ${evidence.length}`).sort(), ['rotate-logs 1', 'sum-csv 3'])
    assert.deepEqual([outcomes().sort(), listRequests(deskOf(home))], [['drafted', 'drafted', 'evidence-added', 'evidence-added'], []])
    assert.equal(model.requestsOf('one-off').length, tasks.length)
  })

  it('lets only one of three processes finish a draft that a dead one left', async () => {
    model.queue({ after: gate().opened }, taskSkill('sum-csv'))
    const dead = startHeadless(turn())
    await model.waitForRequest('one-off')
    await dead.stop('SIGKILL')
    await Promise.all([smallTalk(), smallTalk(), smallTalk()])
    assert.deepEqual([pendingIn(home).map(({ evidence }) => evidence.length), model.requestsOf('one-off').length], [[1], 2])
  })

  it('drafts on request from a recorded session, whatever its length and the allowance', async () => {
    const config = { maxProposalsPerDay: 0 }
    await runHeadless(turn({ config, steps: toolSteps(1) }))
    const { sessionId } = outcomesIn(home)[0]!
    assert.match((await runCli(home, ['draft'])).stderr, new RegExp(`${sessionId}.*Total the sales CSV`))
    assert.match((await runCli(home, ['draft', sessionId!])).stdout, /waiting for DSH/)
    await requestDraft(deskOf(home), '../no-such-session')
    model.queue(taskSkill('sum-csv'))
    await smallTalk({ config })
    await waitFor('both requests to end', () => listRequests(deskOf(home)).length === 0)
    assert.deepEqual(pendingIn(home).map(({ origin, evidence }) => [origin, evidence[0]!.sessionId]), [['requested', sessionId]])
    assert.match(model.requestsOf('one-off')[0]!.text, /Total the sales CSV[^]*echo step 1/)
    assert.match(outcomesIn(home).find(({ outcome }) => outcome === 'draft-refused')!.detail!, /cannot read the session/)
  })

  it('updates a project skill that DSH’s own skill tool loaded', async () => {
    const path = writeFile(join(home.projectRoot, 'cut-release/SKILL.md'), taskSkill('cut-release'))
    model.queue(taskSkill('cut-release', { extra: '4. Announce it.' }))
    await runHeadless(turn({ config: { replaceTools: [] }, steps: [{ tool: 'skill', args: { name: 'cut-release' } }, ...toolSteps()] }))
    assert.deepEqual(pendingIn(home).map(({ kind, proposals }) => [kind, proposals[0]!.target?.path]), [['update', path]])
    assert.equal(model.requestsOf('one-off').length, 1)
  })

  it('keeps no turn that gave no candidate', async () => {
    await runHeadless(turn())
    assert.deepEqual(outcomesIn(home).map(({ outcome, detail }) => [outcome, detail]), [['model-skipped', 'nothing here is worth keeping']])
    assert.deepEqual(readdirSync(join(home.stateDir, 'turns')), [])
  })

  for (const [config, detail] of [[{ enabled: false }, /enabled/], [{ minToolCalls: 'three' }, /minToolCalls/]] as const) {
    it(`saves and sends nothing with ${JSON.stringify(config)}, and says why`, async () => {
      assert.equal((await runHeadless(turn({ config }))).code, 0)
      assert.match(outcomesIn(home).find(({ outcome }) => outcome === 'drafting-off')!.detail!, detail)
      assert.deepEqual([model.requestsOf('one-off').length, existsSync(join(home.stateDir, 'turns'))], [0, false])
    })
  }

  it('follows the model, language, maxOutputTokens and minToolCalls options', async () => {
    const config = { model: { provider: 'deepseek-official', model: 'deepseek-v4-pro' }, language: 'German', maxOutputTokens: 900, minToolCalls: 1 }
    await runHeadless(turn({ config, steps: toolSteps(1) }))
    const [call] = model.requestsOf('one-off')
    assert.deepEqual([call?.body.model, call?.body.max_tokens], ['deepseek-v4-pro', 900], JSON.stringify(outcomesIn(home)))
    assert.match(call!.system, /in German/)
  })

  describe('with an endpoint', () => {
    const endpoint = suiteModel()
    beforeEach(() => endpoint.reset())
    const KEY = 'plain-words-key'
    const withEndpoint = () => turn({
      prompt: `Total the sales CSV ${KEY}`, env: { SPARE: KEY }, config: { endpoint: { baseURL: `${endpoint.url}/v1/`, model: 'spare', apiKeyEnv: 'SPARE' } },
    })

    it('leaves it alone while the main route works', async () => {
      await runHeadless(withEndpoint())
      assert.deepEqual([model.requestsOf('one-off').length, endpoint.requests.length], [1, 0])
    })

    it('asks it when the main route fails, with the key only in the header', async () => {
      model.queue({ status: 500 })
      endpoint.queue(taskSkill('sum-csv'))
      await runHeadless(withEndpoint())
      const [call] = endpoint.requests
      assert.deepEqual([call!.body.model, call!.headers.authorization, call!.raw.includes(KEY)], ['spare', `Bearer ${KEY}`, false])
      assert.equal(pendingIn(home).length, 1)
    })

    it('logs its failure without the key that it echoes', async () => {
      model.queue({ status: 500 })
      endpoint.queue({ status: 401, text: `No such credential ${KEY}` })
      await runHeadless(withEndpoint())
      const [line] = outcomesIn(home)
      assert.match(line!.detail!, /HTTP 401.*No such credential/)
      assert.ok(!JSON.stringify(line).includes(KEY))
    })
  })
})
