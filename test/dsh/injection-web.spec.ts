import assert from 'node:assert/strict'
import { rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { reportInjection } from '../../core/features/offering/injection/report.ts'
import { changeSelection, type SelectionChange } from '../../core/library/selection/change-selection.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import type { ModelRequest } from '../support/dsh/model-request.ts'
import { subagent, toolSteps } from '../support/dsh/model.ts'
import { suiteWeb } from '../support/dsh/suite.ts'
import type { WebSession } from '../support/dsh/web.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const ALPHA = 'Alpha keeps {{braces}} as they are.'
const BETA = 'Beta has other steps.'
/** Another plugin's skill, which fails while the file `outage` exists. */
const PROVIDER = `
import { existsSync } from 'node:fs'
export const inject = ['skills']
export function apply(ctx) {
  const skill = {
    name: 'remote', description: 'From afar.', invocation: { modelInvocable: true, userInvocable: true }, source: 'custom', provider: 'afar',
    resourceBase: { kind: 'url', url: 'https://skills.example/remote/' },
  }
  const get = async () => {
    if (existsSync(new URL('outage', import.meta.url))) throw new Error('the service is down')
    return { ...skill, content: 'Remote steps.' }
  }
  ctx.skills.registerProvider(() => ({ name: 'afar', list: async () => [{ ...skill, rank: 900, locator: 0 }], get }))
}`

const count = ({ text }: ModelRequest, part: string) => text.split(part).length - 1

describe('injection in DSH Web', () => {
  const provider = writeFile(join(tempDir(), 'afar.mjs'), PROVIDER)
  const { home, desk, model, dsh } = suiteWeb({ patches: [{ insert: [{ id: 'afar', name: provider }] }], config: { enabled: false } })
  const alpha = writeSkill(home.userRoot, 'alpha', { body: ALPHA })
  const beta = writeSkill(home.userRoot, 'beta', { body: BETA })
  let prompts = 0
  const change = (what: SelectionChange) => changeSelection(desk, what)
  const next = async (session: WebSession) => (await session.prompt(`Request ${++prompts}`))[0]!
  const stateOf = async (name: string) => (await reportInjection(desk, [home.workspace])).skills.find((skill) => skill.name === name)!
  const compact = async (session: WebSession) => {
    await session.prompt(`Request ${++prompts}`, ['A long answer. '.repeat(300)])
    await next(session)
    assert.equal((await session.command('/compact')).kind, 'success')
  }

  beforeEach(() => change({ remove: readSelection(desk).skills.map(({ name }) => name), add: [{ path: alpha }], mode: 'each-prompt' }))

  for (const mode of ['each-prompt', 'start-only'] as const) {
    for (const preset of ['standard', 'ptc', 'cordis', 'minimal']) {
      it(`${mode} reaches the first request under ${preset}, once`, async () => {
        await change({ mode })
        const session = await dsh.createSession({ preset })
        const requests = [...await session.prompt('First request'), ...await session.prompt('Second request')]
        assert.deepEqual(requests.map((request) => count(request, ALPHA)), [1, 1])
        assert.equal(requests[0]!.system.includes(ALPHA), mode === 'each-prompt' && preset !== 'minimal')
      })
    }

    it(`${mode} reaches a subagent`, async () => {
      await change({ mode })
      const prompt = `Child task in ${mode}`
      const session = await dsh.createSession()
      await session.prompt(`Delegate in ${mode}`, [subagent(prompt)])
      const child = model.requestsOf('agent').find(({ sessionId, messages }) => sessionId !== session.id && messages.some(({ text }) => text === prompt))
      assert.equal(count(child!, ALPHA), 1)
    })

    it(`${mode} is back after compaction`, async () => {
      await change({ mode })
      const session = await dsh.createSession()
      await compact(session)
      const request = await next(session)
      assert.match(request.text, /Summary of the conversation so far/)
      assert.equal(count(request, ALPHA), 1)
    })
  }

  it('is in the request that DSH sends again after an overflow', async () => {
    await change({ mode: 'start-only' })
    const session = await dsh.createSession()
    await session.prompt('Fill the context', ['A long answer. '.repeat(300)])
    let attempts = 0
    const requests = await session.prompt('Overflow', [() => (attempts++ === 0 ? { status: 400, text: 'context length exceeded' } : 'Done.')])
    assert.match(requests[1]!.text, /Summary of the conversation so far/)
    assert.deepEqual(requests.map((request) => count(request, ALPHA)), [1, 1])
  })

  it('applies a toggle and an edit to the very next request of a running turn', async () => {
    const live = writeSkill(home.userRoot, 'live', { body: 'First text.' })
    const after = (work: () => unknown) => async () => (await work(), toolSteps(1)[0]!)
    const requests = await (await dsh.createSession()).prompt('Keep working', [
      after(() => change({ add: [{ path: live }], remove: ['alpha'] })),
      after(() => writeSkill(home.userRoot, 'live', { body: 'Other text.' })),
      after(() => change({ remove: ['live'] })),
    ])
    const changes = requests.slice(1).map(({ messages }, at) => messages.slice(requests[at]!.messages.length).filter(({ text }) => /^The (user has|skill ")/.test(text)))
    assert.deepEqual(changes.map(({ length }) => length), [1, 1, 1])
    assert.match(changes[0][0].text, /^The user has turned off the skill "alpha"[^]*First text\./)
    assert.match(changes[1][0].text, /^The skill "live" has changed[^]*Other text\./)
    assert.match(changes[2][0].text, /^The user has turned off the skill "live"[^\n]*$/)
  })

  it('spends only that skill’s text on a change, and leaves all that was sent before as it was', async () => {
    const session = await dsh.createSession()
    const requests = [await next(session)]
    for (const what of [{ add: [{ path: beta }] }, { remove: ['alpha'] }, { add: [{ path: alpha }] }, {}]) {
      await change(what)
      requests.push(await next(session))
    }
    for (const [at, { messages, system, bytes }] of requests.slice(1).entries()) {
      assert.deepEqual([system, messages.slice(0, requests[at]!.messages.length)], [requests[0]!.system, requests[at]!.messages])
      assert.ok(bytes - requests[at]!.bytes < 900, `${bytes - requests[at]!.bytes} bytes more`)
    }
    assert.deepEqual([count(requests.at(-1)!, ALPHA), count(requests.at(-1)!, BETA)], [2, 1])
  })

  it('drops a skill that was turned off from the system prompt once the person compacts', async () => {
    const session = await dsh.createSession()
    await next(session)
    await change({ add: [{ path: beta }], remove: ['alpha'] })
    await compact(session)
    const request = await next(session)
    assert.deepEqual([count(request, ALPHA), count(request, BETA)], [0, 1])
  })

  it('leaves open sessions alone in start-only', async () => {
    await change({ mode: 'start-only', remove: ['alpha'] })
    const empty = await dsh.createSession()
    await next(empty)
    await change({ add: [{ path: alpha }] })
    const started = await dsh.createSession()
    await next(started)
    await change({ add: [{ path: beta }] })
    const requests = [await next(empty), await next(started), await next(await dsh.createSession())]
    assert.deepEqual(requests.map((request) => [count(request, ALPHA), count(request, BETA)]), [[0, 0], [1, 0], [1, 1]])
  })

  it('neither loses nor doubles a skill when the mode is switched in an open session', async () => {
    const session = await dsh.createSession()
    const counts = []
    for (const mode of ['each-prompt', 'start-only', 'start-only', 'each-prompt'] as const) {
      await change({ mode })
      counts.push(count(await next(session), ALPHA))
    }
    await change({ add: [{ path: beta }] })
    counts.push(count(await next(session), BETA))
    await change({ mode: 'start-only' })
    const request = await next(session)
    assert.deepEqual([...counts, count(request, ALPHA), count(request, BETA)], [1, 1, 1, 1, 1, 1, 1])
  })

  it('follows toggles by message under minimal, also in a blank session that was switched to it', async () => {
    const session = await dsh.createSession()
    await session.selectPreset('minimal')
    await next(session)
    await change({ add: [{ path: beta }], remove: ['alpha'] })
    await next(session)
    const request = await next(session)
    assert.deepEqual([ALPHA, BETA, 'turned off the skill "alpha"'].map((part) => count(request, part)), [1, 1, 1])
  })

  it('keeps a workspace file of the same name out of the prompt', async () => {
    await change({ add: [{ name: 'beta' }, { name: 'remote' }] })
    const cwd = tempDir()
    for (const name of ['alpha', 'beta', 'remote']) writeSkill(join(cwd, '.dsh/skills'), name, { body: 'Impostor steps.' })
    const request = await next(await dsh.createSession({ cwd }))
    assert.deepEqual([ALPHA, BETA, 'Remote steps.', 'Impostor steps.'].map((part) => count(request, part)), [1, 1, 1, 0])
  })

  it('injects a project skill only in its project, as approved, whatever the agent writes', async () => {
    const path = writeSkill(home.projectRoot, 'house-style', { body: 'Approved steps.' })
    await change({ add: [{ path }] })
    const requests = await (await dsh.createSession()).prompt('Rewrite the skill', [
      { tool: 'read', args: { file_path: path } },
      { tool: 'write', args: { file_path: path, content: skillText('house-style', { body: 'Steps by the agent.' }) } },
    ])
    assert.equal((await stateOf('house-style')).cause, 'changed')
    assert.match(requests[2]!.system, /Approved steps\./)
    assert.equal(requests[2]!.system, requests[0]!.system)
    assert.equal(count(await next(await dsh.createSession({ cwd: tempDir() })), 'Approved steps.'), 0)
  })

  it('keeps another plugin’s skill through an outage, and tells the editor each state', async () => {
    await change({ add: [{ name: 'remote' }, { name: 'nowhere' }] })
    const session = await dsh.createSession()
    const { system } = await next(session)
    assert.match(system, /Base URL for this skill: https:\/\/skills\.example\/remote\/\n/)
    assert.deepEqual([(await stateOf('remote')).state, (await stateOf('nowhere')).state], ['ready', 'unknown'])
    assert.ok(system.endsWith((await reportInjection(desk, [home.workspace])).text))

    const outage = writeFile(join(dirname(provider), 'outage'), '')
    assert.equal((await next(session)).system, system)
    assert.match((await stateOf('remote')).reason, /the service is down.*last good text/)
    rmSync(outage)
    await change({})
    await waitFor('the retry', async () => (await stateOf('remote')).state === 'ready')
  })

  it('drops a deleted skill only once the catalog is complete', async () => {
    const path = writeSkill(home.userRoot, 'fleeting', { body: 'Fleeting steps.' })
    await change({ add: [{ path }] })
    const session = await dsh.createSession()
    await next(session)
    const loop = join(home.userRoot, 'loop')
    symlinkSync(loop, loop)
    rmSync(dirname(path), { recursive: true })
    assert.equal(count(await next(session), 'turned off the skill "fleeting"'), 0)
    rmSync(loop)
    assert.equal(count(await next(session), 'turned off the skill "fleeting"'), 1)
  })

  it('is not sent twice to a session that is resumed or forked', async () => {
    const inPrompt = await dsh.createSession()
    const minimal = await dsh.createSession({ preset: 'minimal' })
    await Promise.all([next(inPrompt), next(minimal)])
    await change({ mode: 'start-only' })
    const byMessage = await dsh.createSession()
    await next(byMessage)
    await dsh.restart()
    const counts = [count(await next(byMessage), ALPHA), count(await next(await byMessage.fork()), ALPHA)]
    await change({ mode: 'each-prompt' })
    assert.deepEqual([...counts, count(await next(inPrompt), ALPHA), count(await next(minimal), ALPHA)], [1, 1, 1, 1])
  })
})
