import assert from 'node:assert/strict'
import { join } from 'node:path'
import { readActivity } from '../../core/activity/activity.ts'
import { undo } from '../../core/journal/undo.ts'
import { markSkill } from '../../core/library/records.ts'
import { acceptCandidate } from '../../core/review/accept.ts'
import { listPending } from '../../core/review/candidate.ts'
import { readSessionInfo } from '../../core/shelves/sessions.ts'
import { createDesk, draftOf, propose } from '../support/desk.ts'
import type { ModelRequest } from '../support/dsh/model-request.ts'
import { type Answer, ScriptedModel } from '../support/dsh/model.ts'
import { WebDsh, type WebSession } from '../support/dsh/web.ts'
import { skillText, writeSkill } from '../support/home.ts'
import { projectPath } from '../support/project.ts'
import { waitFor } from '../support/wait.ts'

const BODY = 'Private steps for the ledger.'
const NEED = 'Reconcile the vendor ledger'

describe('session shelves and promotion in DSH Web, with two live sessions', () => {
  const { home, desk } = createDesk()
  let model: ScriptedModel
  let dsh: WebDsh
  let owner: WebSession
  let other: WebSession
  let prompts = 0

  async function keep(name: string, session: WebSession) {
    const evidence = [{ at: new Date().toISOString(), sessionId: session.id, turn: 1, task: 'The first task' }]
    const skills = [{ name, text: skillText(name, { description: 'Reconcile a vendor ledger.', body: BODY }) }]
    const { id } = await propose(home, draftOf(name, { evidence, skills }))
    return acceptCandidate(desk, id, { destination: { shelf: 'session', sessionId: session.id } })
  }

  /** What an agent gets by every way to a skill: the catalog, `/name` and the load tool. */
  async function reach(session: WebSession, name = 'ledger') {
    const requests = await session.prompt(`/${name} number ${++prompts}`, [{ tool: 'skill_load', args: { name } }])
    return {
      listed: requests[0]!.messages.findLast(({ text }) => text.includes('<available_skills>'))?.text.includes(name) === true,
      named: requests[0]!.messages.slice(-3).some(({ role, text }) => role === 'user' && text.includes(BODY)),
      loaded: requests[1]!.toolResults.at(-1)!.includes(BODY),
    }
  }
  const ALL = { listed: true, named: true, loaded: true }
  const NONE = { listed: false, named: false, loaded: false }

  async function childLoads(session: WebSession) {
    const prompt = `Child ${++prompts}`
    let loaded: boolean | undefined
    model.script(prompt, [{ tool: 'skill_load', args: { name: 'ledger' } }, ({ toolResults }) => (loaded = toolResults[0]!.includes(BODY), 'Done.')])
    await session.prompt(`Delegate ${prompts}`, [{ tool: 'subagent', args: { description: 'Child', prompt, run_in_background: false } }])
    return loaded
  }

  /** Runs a turn whose picker says `claim` of the one skill offered, and returns the line that this leaves in the log. */
  async function claimPromotion(session: WebSession, claim: object) {
    const outcomes = () => readActivity(desk).filter(({ outcome }) => outcome.startsWith('promotion-'))
    const earlier = outcomes().length
    model.queue(JSON.stringify({ load: [], promote: [{ id: 's1', reason: 'It is the same task.', confidence: 0.8, ...claim }] }))
    const [request] = await session.prompt(NEED)
    return { request: request!, ...await waitFor('the verdict', () => outcomes()[earlier]) }
  }

  before(async () => {
    writeSkill(home.userRoot, 'unrelated')
    model = await ScriptedModel.start()
    model.oneOff = '{"load": []}'
    dsh = await WebDsh.start({ home, model, config: { enabled: false } })
    owner = await dsh.createSession()
    other = await dsh.createSession()
    await Promise.all([owner.prompt('Hello from the owner'), other.prompt('Hello from the other')])
  })
  after(async () => {
    await dsh?.stop()
    model.stop()
  })
  afterEach(() => assert.deepEqual(readActivity(desk).filter(({ outcome }) => outcome === 'fault'), []))

  it('describes a session for the tree', async () => {
    const info = await waitFor('the title', () => readSessionInfo(desk, owner.id)?.title === 'Scripted session' && readSessionInfo(desk, owner.id))
    assert.equal(info.cwd, home.workspace)
  })

  it('gives a kept skill to its session at once, and to no other', async () => {
    const forked = await owner.fork()
    await keep('ledger', owner)
    assert.deepEqual([await reach(owner), await reach(other), await reach(forked)], [ALL, NONE, NONE])
    assert.deepEqual([await owner.skillNames(), await other.skillNames()], [['ledger', 'unrelated'], ['unrelated']])
  })

  it('gives it to that session’s subagents, and not to another’s', async () => {
    assert.deepEqual([await childLoads(owner), await childLoads(other)], [true, false])
  })

  it('takes a skill back when its accept is undone', async () => {
    const session = await dsh.createSession()
    const { entry } = await keep('short-lived', session)
    await waitFor('the skill', async () => (await session.skillNames()).includes('short-lived'))
    await undo(desk, entry.id)
    assert.deepEqual(await reach(session, 'short-lived'), NONE)
  })

  it('keeps all this after a restart', async () => {
    await dsh.restart()
    assert.deepEqual([await reach(owner), await childLoads(owner), await reach(other)], [ALL, true, NONE])
    assert.equal(readSessionInfo(desk, owner.id)?.title, 'Scripted session')
  })

  describe('promotion', () => {
    before(() => markSkill(desk, join(home.stateDir, 'sessions', owner.id, 'skills/ledger/SKILL.md'), { loadWhenRelevant: true }))

    const promotions = () => listPending(desk).filter(({ kind }) => kind === 'promote')
    const refusals: [string, () => WebSession | Promise<WebSession>, object, RegExp][] = [
      ['a skill that was not offered', () => other, { id: 's7' }, /not on the offered list/],
      ['the owner itself', () => owner, {}, /same session/],
      ['a fork of the owner', () => owner.fork(), {}, /a fork or a subagent/],
      ['an empty reason', () => other, { reason: ' ' }, /no reason/],
      ['a confidence below 0.8', () => other, { confidence: 0.79 }, /confidence/],
    ]
    for (const [title, session, claim, reason] of refusals) {
      it(`is refused for ${title}`, async () => {
        const { outcome, detail = '' } = await claimPromotion(await session(), claim)
        assert.equal(outcome, 'promotion-refused')
        assert.match(detail, reason)
        assert.deepEqual(promotions(), [])
      })
    }

    it('never loads another session’s skill, even where the picker says to', async () => {
      model.queue('{"load": [{"id": "s1", "reason": "It fits."}]}')
      assert.ok(!(await other.prompt(NEED))[0]!.text.includes(BODY))
      assert.match(readActivity(desk).find(({ outcome }) => outcome === 'picker-failed')?.detail ?? '', /not offered for loading/)
    })

    it('is proposed with both sessions as evidence, and reaches the other session only once accepted', async () => {
      const { outcome, request } = await claimPromotion(other, {})
      const [candidate] = promotions()
      assert.equal(outcome, 'promotion-proposed')
      assert.deepEqual(candidate!.evidence.map(({ sessionId, task }) => [sessionId, task]), [[owner.id, 'The first task'], [other.id, NEED]])
      assert.ok(!request.text.includes(BODY))
      assert.deepEqual(await reach(other), NONE)

      await acceptCandidate(desk, candidate!.id)
      await waitFor('the promoted skill', async () => (await other.skillNames()).includes('ledger'))
      assert.deepEqual([await reach(other), await reach(owner)], [ALL, ALL])
    })
  })

  describe('when the plugin is unloaded', () => {
    it('withdraws the shelves', async () => {
      await dsh.restart({ patches: [{ insert: [{ id: 'other', name: projectPath('test/fixtures/search/other-plugin.mjs') }] }] })
      const session = await dsh.createSession()
      await keep('passing', session)
      await waitFor('the skill', async () => (await session.skillNames()).includes('passing'))
      await session.command('/unload')
      assert.ok(!(await session.skillNames()).includes('passing'))
    })
  })
})

describe('the picker in DSH Web', () => {
  const { home, desk } = createDesk()
  const REQUEST = 'Export the quarterly invoices'
  const names = ['invoice-11', 'invoice-22', 'invoice-33', 'invoice-44']
  let model: ScriptedModel
  let dsh: WebDsh
  const loadedIn = ({ text }: ModelRequest) => [...text.matchAll(/<skill_content name="(.+?)">/g)].map(([, name]) => name)
  const load = (...ids: string[]) => JSON.stringify({ load: ids.map((id) => ({ id, reason: `Reason for ${id}.` })) })

  async function run(answer: Answer, prompt = REQUEST, session?: WebSession) {
    model.reset()
    model.queue(answer)
    session ??= await dsh.createSession()
    const requests = await session.prompt(prompt)
    const lines = readActivity(desk).filter(({ sessionId, outcome }) => sessionId === session.id && outcome.startsWith('pick'))
    return { session, requests, lines, loaded: loadedIn(requests[0]!), calls: model.requestsOf('one-off') }
  }

  before(async () => {
    for (const name of names) {
      const path = writeSkill(home.userRoot, name, { description: 'Export quarterly invoices.', body: 'Cold body about a tomato soup recipe.' })
      await markSkill(desk, path, { loadWhenRelevant: true })
    }
    writeSkill(home.userRoot, 'unmarked', { description: 'Rotate the wombat logs.' })
    model = await ScriptedModel.start()
    dsh = await WebDsh.start({ home, model, config: { enabled: false, pickerTimeoutMs: 3000 } })
  })
  after(async () => {
    await dsh?.stop()
    model.stop()
  })

  it('sees masked metadata only, loads its choice for the first request, and records why', async () => {
    const secret = `sk-${'0a1b2c3d'.repeat(4)}`
    const { loaded, calls, lines, requests } = await run(`Sure.\n\`\`\`json\n${load('s2', 's1')}\n\`\`\``, `${REQUEST} ${secret}`)
    assert.deepEqual([loaded, requests.length, calls.length], [['invoice-22', 'invoice-11'], 1, 1])
    assert.doesNotMatch(calls[0]!.raw, /Cold body|wombat|0a1b2c3d/)
    assert.deepEqual(lines.map(({ outcome, skills, detail, turn }) => [outcome, skills, detail, turn]), [
      ['picked', ['invoice-22'], 'Reason for s2.', 1], ['picked', ['invoice-11'], 'Reason for s1.', 1],
    ])
  })

  it('does not offer what the session has already', async () => {
    const { session } = await run(load('s1'))
    const { calls, loaded } = await run(load(), `${REQUEST} /invoice-22`, session)
    assert.deepEqual(calls[0]!.text.match(/(?<="name": ")[^"]+/g), ['invoice-33', 'invoice-44'])
    assert.deepEqual(loaded, ['invoice-11', 'invoice-22'])
  })

  for (const [title, prompt] of [
    ['no match', 'Say hello to the penguins'], ['a match in a body only', 'Tomato soup'], ['a skill that is not marked', 'Rotate the wombat logs'],
  ]) {
    it(`costs no call for ${title}`, async () => assert.deepEqual((await run(load('s1'), prompt)).calls, []))
  }

  const invalid: [string, Answer, RegExp][] = [
    ['an id that was not offered', load('s1', 's9'), /not offered/],
    ['an empty reason', '{"load": [{"id": "s1", "reason": " "}]}', /no reason/],
    ['four skills', load('s1', 's2', 's3', 's4'), /limit is 3/],
    ['prose', 'I would load the first one.', /not the JSON/],
    ['a cut-off answer', { text: load('s1'), finish: 'length' }, /cut off/],
    ['an error', { status: 500 }, /500/],
    ['a late answer', { text: load('s1'), delayMs: 60_000 }, /timed out/],
  ]
  for (const [title, answer, detail] of invalid) {
    it(`loads nothing for ${title}, and the turn completes`, async () => {
      const { loaded, lines, session } = await run(answer)
      assert.deepEqual([loaded, lines.map(({ outcome }) => outcome)], [[], ['picker-failed']])
      assert.match(lines[0]!.detail!, detail)
      assert.deepEqual((await session.events()).find(({ type }) => type === 'turn/end')?.data, { turn: 1, reason: { kind: 'completed' } })
    })
  }

  for (const [picker, prompt, loaded] of [[true, 'Rotate the wombat logs', ['unmarked']], [false, REQUEST, []]] as const) {
    it(`with picker: ${picker} loads ${loaded.join() || 'nothing'}`, async () => {
      await dsh.restart({ config: { enabled: false, picker } })
      assert.deepEqual((await run(load('s1'), prompt)).loaded, loaded)
    })
  }
})
