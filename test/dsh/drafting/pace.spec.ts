import assert from 'node:assert/strict'
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { listRequests } from '../../../core/library/activity/requests.ts'
import { taskSkill } from '../../fixtures/task-skills.ts'
import { deskOf } from '../../support/desk.ts'
import { type HeadlessOptions, runHeadless, startHeadless } from '../../support/dsh/headless.ts'
import { isOld } from '../../support/dsh/hosts.ts'
import { subagent, toolSteps } from '../../support/dsh/model.ts'
import { runThroughSdk } from '../../support/dsh/sdk.ts'
import { onlyOn, suiteModel } from '../../support/dsh/suite.ts'
import { WebDsh } from '../../support/dsh/web.ts'
import { createHome, type TestHome, writeFile } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { gate, outcomeOf, outcomesIn, pendingIn } from './rig.ts'

describe('drafting with a slow, busy or absent model', () => {
  const model = suiteModel()
  let home: TestHome
  beforeEach(() => {
    home = createHome()
    model.reset()
  })
  const task = (options: Partial<HeadlessOptions> = {}) => ({ home, model, prompt: 'Total the sales CSV', steps: toolSteps(), ...options })
  const smallTalk = (options: Partial<HeadlessOptions> = {}) => runHeadless(task({ prompt: 'What is 3+3?', steps: ['6'], ...options }))
  const calls = () => model.requestsOf('one-off').length
  const names = () => pendingIn(home).map(({ name }) => name).sort()
  const outcomes = () => outcomesIn(home).map(({ outcome }) => outcome)
  const allDone = () => waitFor('the background DSH to end', () => listRequests(deskOf(home)).length === 0 && readdirSync(join(home.stateDir, 'running')).every((name) => !name.includes('background')))

  it('lands a headless draft of 25 s, paid for once, which later runs leave alone', async () => {
    model.queue({ text: taskSkill('sum-csv'), delayMs: 25_000 })
    await runHeadless(task())
    assert.deepEqual(names(), ['sum-csv'])
    await smallTalk()
    assert.equal(calls(), 1)
  })

  it('finishes in the background what a killed run left, while later runs come and go', async () => {
    const slow = gate()
    model.queue({ after: gate().opened }, { text: taskSkill('sum-csv'), after: slow.opened })
    const killed = startHeadless(task())
    await model.waitForRequest('one-off')
    await killed.stop('SIGKILL')
    // Were these to wait for the draft, the test would time out.
    for (let run = 0; run < 3; run++) await smallTalk({ config: { headlessWaitMs: 600_000 } })
    await model.waitForRequest('one-off', 2)
    slow.open()
    await allDone()
    assert.deepEqual([names(), calls()], [['sum-csv'], 2])
  })

  it('exits without waiting at headlessWaitMs: 0, and the candidate comes afterwards', async () => {
    const slow = gate()
    model.queue({ text: taskSkill('sum-csv'), after: slow.opened })
    await runHeadless(task({ config: { headlessWaitMs: 0 } }))
    slow.open()
    await allDone()
    assert.deepEqual([names(), calls()], [['sum-csv'], 1])
  })

  it('starts the background DSH without rewriting the profile, which the person’s next run may be reading', async () => {
    const [answer, draft] = [gate(), gate()]
    const writtenAt = () => statSync(join(home.dshHome, 'profiles/headless/cordis.yml')).mtimeMs
    model.queue({ text: taskSkill('sum-csv'), after: draft.opened })
    const run = runHeadless(task({ config: { headlessWaitMs: 0 }, steps: [...toolSteps(3).slice(0, 3), { text: 'Done.', after: answer.opened }] }))
    await model.waitForRequest('agent')
    const before = writtenAt()
    answer.open()
    await run
    draft.open()
    await allDone()
    assert.deepEqual([names(), writtenAt()], [['sum-csv'], before])
  })

  it('gives a request up once four processes have died of it', async () => {
    model.queue(...Array(5).fill({ after: gate().opened }))
    const first = startHeadless(task())
    await model.waitForRequest('one-off')
    await first.stop('SIGKILL')
    const dsh = new WebDsh({ home, model })
    for (const call of [2, 3, 4]) {
      await dsh.launch()
      await model.waitForRequest('one-off', call)
      await dsh.stop('SIGKILL')
    }
    await smallTalk()
    await allDone()
    assert.equal(calls(), 4)
    assert.match(outcomesIn(home).find(({ outcome }) => outcome === 'draft-failed')!.detail!, /begun 4 times/)
  })

  for (const call of ['rmSync', 'unlinkSync']) {
    it(`pays once where ${call} silently does nothing`, async () => {
      // The lock cannot do without removing its own files.
      const preload = writeFile(join(home.dir, 'preload.cjs'), `
        const fs = require('node:fs'), remove = fs.${call}
        fs.${call} = (path, ...rest) => ${call === 'rmSync'} || /requests/.test(path) ? undefined : remove(path, ...rest)
        require('node:module').syncBuiltinESMExports()`)
      assert.equal((await runHeadless(task({ env: { NODE_OPTIONS: `--require=${preload}` } }))).code, 0)
      assert.deepEqual([calls(), listRequests(deskOf(home)).length], [1, call === 'rmSync' ? 0 : 1])
    })
  }

  const BUSY = { 429: { status: 429 }, 503: { status: 503 }, 'a stream that runs out of resources': { text: taskSkill('cut-release'), finish: 'insufficient_system_resource' } }
  for (const [title, reply] of Object.entries(BUSY)) {
    it(`tries again after ${title}, and files only the reply that finished`, async () => {
      model.queue(reply, taskSkill('sum-csv'))
      await runHeadless(task())
      assert.deepEqual([names(), outcomes()], [['sum-csv'], ['draft-delayed', 'drafted']])
    })
  }

  it('waits as long as a busy model asks, drafts other turns meanwhile, and gives up at the fourth try', async () => {
    const dsh = await WebDsh.start({ home, model })
    try {
      model.queue({ status: 429, retryAfter: 300 }, taskSkill('rotate-logs'), { status: 429 })
      const session = await dsh.createSession()
      await session.prompt('Total the CSV', toolSteps())
      await session.prompt('Rotate the logs', toolSteps())
      await waitFor('the second turn’s draft', () => names().length === 1 && listRequests(deskOf(home)).length === 1)
      const [{ id, at, ask, notBefore }] = listRequests(deskOf(home))
      assert.ok(Date.parse(notBefore!) - Date.parse(at) >= 300_000)
      writeFile(join(home.stateDir, 'requests', `${id}.json`), JSON.stringify({ format: 1, id, at, ask, tries: 3 }))
      assert.equal((await outcomeOf(home, undefined, 3)).outcome, 'draft-failed')
      await allDone()
      assert.deepEqual([calls(), readdirSync(join(home.stateDir, 'turns')).length], [3, 1])
    } finally {
      await dsh.stop()
    }
  })

  it('keeps a draft for a DSH that has its session’s provider', async () => {
    const providers = { own: { api: 'openai-completions', baseURL: model.url, apiKeyEnv: 'DEEPSEEK_API_KEY', models: [{ id: 'own-model' }] } }
    const dsh = await WebDsh.start({ home, model, patches: [{ id: 'llm-pi-ai', config: { providers } }] })
    try {
      model.queue({ after: gate().opened }, taskSkill('sum-csv'))
      const session = await dsh.createSession()
      await session.call('selectModel', { provider: 'own', model: 'own-model' })
      model.script('Total the CSV', toolSteps())
      await dsh.api.prompt(session.id, 'Total the CSV')
      await model.waitForRequest('one-off')
      await dsh.stop('SIGKILL')
      // DSH 0.1 has also made that provider the default of every profile.
      if (isOld()) writeFile(join(home.dshHome, 'settings.yaml'), '{}')
      await smallTalk()
      await waitFor('the draft to be put back', () => outcomes().includes('draft-needs-route'))
      await smallTalk()
      await dsh.launch()
      await waitFor('the candidate', () => names().length === 1)
      assert.deepEqual([model.requestsOf('one-off').map(({ body }) => body.model), outcomes().filter((each) => each === 'draft-needs-route').length], [['own-model', 'own-model'], 1])
    } finally {
      await dsh.stop()
    }
  })

  describe('at the fallback endpoint', () => {
    const endpoint = suiteModel()
    beforeEach(() => endpoint.reset())
    const fallBack = (...replies) => {
      model.queue({ status: 500 })
      endpoint.queue(...replies)
      return runHeadless(task({ config: { endpoint: { baseURL: endpoint.url, model: 'spare' } } }))
    }

    it('turns thinking off, and does without that where the server refuses it', async () => {
      await fallBack({ status: 400, text: 'Unrecognized request argument supplied: thinking' }, taskSkill('sum-csv'))
      assert.deepEqual([endpoint.requests.map(({ body }) => body.thinking), names()], [[{ type: 'disabled' }, undefined], ['sum-csv']])
    })

    for (const finish of [null, 'content_filter', 'insufficient_system_resource']) {
      it(`files nothing of a reply that ends with ${finish}`, async () => {
        await fallBack({ text: taskSkill('sum-csv'), finish })
        assert.deepEqual([names(), outcomes()[0]], [[], finish?.startsWith('insufficient') ? 'draft-delayed' : 'draft-failed'])
      })
    }
  })

  onlyOn('0.2', () => {
    it('lets a headless parent go on as soon as its subagent reports, and drafts the task once', async () => {
      model.script('Look into it', [{ text: 'It is the currency column.', delayMs: 1000 }])
      model.queue(taskSkill('sum-csv'))
      const { stdout } = await runHeadless(task({ steps: [...toolSteps().slice(0, 3), subagent('Look into it'), 'Waiting.', 'Fixed.'] }))
      const last = model.requests.filter(({ kind }) => kind !== 'title').slice(-2)
      assert.deepEqual([stdout.trim(), last.map(({ kind }) => kind), calls(), names()], ['Fixed.', ['agent', 'one-off'], 1, ['sum-csv']])
    })

    it('drafts each turn of an SDK’s runs once, though each is ended before the model answers', async () => {
      const slow = gate()
      const tasks = ['cut-release', 'rotate-logs', 'sum-csv'] as const
      model.queue(...tasks.map((name) => ({ text: taskSkill(name), after: slow.opened })))
      for (const name of tasks) await runThroughSdk(task({ prompt: `Do ${name}` }))
      assert.ok(!existsSync(join(home.stateDir, 'pending')))
      slow.open()
      await allDone()
      assert.deepEqual([names(), calls()], [tasks, 3])
    })
  })
})
