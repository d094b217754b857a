import assert from 'node:assert/strict'
import { join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { undo } from '../../core/features/upkeep/undo.ts'
import { markSkill } from '../../core/library/skills/records.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { listPending } from '../../core/library/candidate.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import { draftOf, propose } from '../support/desk.ts'
import { otherPlugin } from '../support/dsh/launch.ts'
import { subagent } from '../support/dsh/model.ts'
import { suiteWeb } from '../support/dsh/suite.ts'
import type { WebSession } from '../support/dsh/web.ts'
import { skillText, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const BODY = 'Private steps for the ledger.'
const NEED = 'Reconcile the vendor ledger'

describe('session shelves and promotion in DSH Web, with two live sessions', () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { enabled: false } })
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
    await session.prompt(`Delegate ${prompts}`, [subagent(prompt)])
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
    model.oneOff = '{"load": []}'
    owner = await dsh.createSession()
    other = await dsh.createSession()
    await Promise.all([owner.prompt('Hello from the owner'), other.prompt('Hello from the other')])
  })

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
      await dsh.restart({ patches: [otherPlugin()] })
      const session = await dsh.createSession()
      await keep('passing', session)
      await waitFor('the skill', async () => (await session.skillNames()).includes('passing'))
      await session.command('/unload')
      assert.ok(!(await session.skillNames()).includes('passing'))
    })
  })
})
