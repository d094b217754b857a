import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { requestEvolution } from '../../../core/features/learning/ask.ts'
import { readRecord } from '../../../core/library/skills/records.ts'
import { sessionRoot } from '../../../core/library/skills/roots.ts'
import { fileCandidates } from '../../../core/features/review/file-candidate.ts'
import { TASK_NAMES, taskSkill } from '../../fixtures/task-skills.ts'
import { cliJson } from '../../support/cli.ts'
import { type Answer, toolSteps } from '../../support/dsh/model.ts'
import { suiteWeb } from '../../support/dsh/suite.ts'
import type { WebSession } from '../../support/dsh/web.ts'
import { skillText, writeFile } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { outcomeOf, outcomesIn, pendingIn } from './rig.ts'

describe('the drafter and the shelves, in DSH web', () => {
  const { home, desk, model, dsh } = suiteWeb()
  let prompts = 0
  beforeEach(() => model.reset())
  const clear = (...areas: string[]) => areas.forEach((area) => rmSync(join(home.stateDir, area), { recursive: true, force: true }))
  afterEach(() => clear('pending', 'drafting/calls.json'))

  /** Plays a turn whose drafter answers `reply`, and returns its line in the activity log. */
  async function play(session: WebSession, prompt: string, reply?: string, steps: Answer[] = toolSteps()) {
    const earlier = outcomesIn(home, session.id).length
    if (reply !== undefined) model.queue(reply)
    await session.prompt(`${prompt} (${++prompts})`, steps)
    return outcomeOf(home, session.id, earlier + 1)
  }

  describe('with a skill kept for one session', () => {
    const NEED = 'Total the columns of this CSV'
    const claim = ({ name = 'sum-csv', confidence = 0.9, reason = 'It totals CSV files.' } = {}) => `PROMOTE: ${name}\nCONFIDENCE: ${confidence}\nREASON: ${reason}`
    let first: WebSession
    let second: WebSession
    let path: string
    before(async () => {
      [first, second] = [await dsh.createSession(), await dsh.createSession()]
      await play(first, NEED, taskSkill('sum-csv'))
      await cliJson(home, ['accept', pendingIn(home)[0]!.id, '--session'])
      path = join(sessionRoot(desk, first.id).path, 'sum-csv/SKILL.md')
    })
    after(() => clear('sessions', 'settled'))

    const REFUSALS: [string, string, RegExp][] = [
      ['a skill that was not offered', claim({ name: 'rotate-logs' }), /not on the offered list/],
      ['no reason', claim({ reason: '' }), /no reason/],
      ['a confidence of 0.79', claim({ confidence: 0.79 }), /confidence/],
    ]
    for (const [title, reply, why] of REFUSALS) {
      it(`refuses a promotion with ${title}`, async () => {
        const line = await play(second, NEED, reply)
        assert.deepEqual([line.outcome, pendingIn(home)], ['promotion-refused', []])
        assert.match(line.detail!, why)
      })
    }

    it('refuses a promotion that a fork asks for', async () => {
      assert.match((await play(await first.fork(), NEED, claim())).detail!, /fork/)
      assert.deepEqual(pendingIn(home), [])
    })

    it('derives a skill with another meaning from it, and leaves it as it is', async () => {
      await play(second, NEED, `DERIVED-FROM: sum-csv\n${skillText('average-csv', { description: 'Average a CSV by group.' })}`)
      await cliJson(home, ['accept', pendingIn(home)[0]!.id, '--session'])
      const derived = readRecord(desk, join(sessionRoot(desk, second.id).path, 'average-csv/SKILL.md'))
      assert.deepEqual([derived.lineage, derived.parents?.map(({ name, relation }) => [name, relation])], [readRecord(desk, path).lineage, [['sum-csv', 'derived']]])
      assert.equal(readFileSync(path, 'utf8'), taskSkill('sum-csv'))
    })

    it('proposes its promotion when another session drafts the same skill afresh', async () => {
      await play(second, NEED, taskSkill('sum-csv'))
      assert.deepEqual(pendingIn(home).map(({ kind }) => kind), ['promote'])
    })

    it('proposes one promotion with every session as evidence, and shares the skill only once it is accepted', async () => {
      const third = await dsh.createSession()
      for (const session of [second, third]) await play(session, NEED, claim({ confidence: 0.8 }))
      assert.ok(!model.requestsOf('one-off')[0]!.text.includes('thousands separators'), 'only its summary is offered')
      const [promotion, ...others] = pendingIn(home)
      assert.deepEqual([promotion!.kind, promotion!.evidence.map(({ sessionId }) => sessionId), others], ['promote', [first.id, second.id, third.id], []])
      assert.ok(!(await second.skillNames()).includes('sum-csv'))
      await cliJson(home, ['accept', promotion!.id])
      await waitFor('the promoted skill', async () => (await second.skillNames()).includes('sum-csv'))
      rmSync(join(home.userRoot, 'sum-csv'), { recursive: true })
    })
  })

  it('ends 10 sessions of 5 turns over 4 recurring tasks with one candidate a task', async () => {
    for (let number = 0; number < 10; number++) {
      const session = await dsh.createSession()
      for (let turn = 0; turn < 5; turn++) {
        // The worst drafter: it never skips, never says SAME, and hardly keeps to a name.
        const task = TASK_NAMES[(number + turn) % TASK_NAMES.length]!
        const name = [task, task.split('-').reverse().join('-'), `${task}-steps`][number % 3]
        await play(session, `Please ${task.replace('-', ' ')}`, taskSkill(task, { name, extra: `Seen in run ${number}.${turn}.` }))
      }
    }
    const pending = pendingIn(home)
    assert.deepEqual(pending.map(({ name }) => name).sort(), TASK_NAMES.toSorted())
    assert.equal(pending.flatMap(({ evidence }) => evidence).length, 50)
  })

  it('pauses at 50 pending candidates without a call, says so, and goes on after a review', async () => {
    const drafts = Array.from({ length: 50 }, (_, index) => ({ name: `queued-${index}`, text: skillText(`queued-${index}`) }))
    await fileCandidates(desk, drafts.map((skill) => ({ kind: 'new', origin: 'imported', reason: '', evidence: [], skills: [skill] })))
    const session = await dsh.createSession()
    assert.deepEqual([(await play(session, 'Work')).outcome, model.requestsOf('one-off').length], ['queue-full', 0])
    await cliJson(home, ['reject', pendingIn(home)[0]!.id])
    assert.equal((await play(session, 'Work', taskSkill('sum-csv'))).outcome, 'drafted')
  })

  describe('with two skills in the library', () => {
    const NAMES = ['cut-release', 'restore-database'] as const
    let paths: string[]
    before(async () => {
      paths = NAMES.map((name) => writeFile(join(home.userRoot, name, 'SKILL.md'), taskSkill(name)))
      const session = await dsh.createSession()
      await waitFor('DSH to find them', async () => (await session.skillNames()).filter((name) => NAMES.some((each) => each === name)).length === 2)
    })
    const loadBoth = async () => play(await dsh.createSession(), 'Release, then refresh staging', undefined, [...NAMES.map((name) => ({ tool: 'skill_load', args: { name } })), 'Done.'])

    it('asks once about composing them when they keep being loaded together, and remembers a no', async () => {
      for (let turn = 0; turn < 3; turn++) await loadBoth()
      assert.match((await model.waitForRequest('one-off')).text, /skills to compose[^]*loaded together in 3 turns/)
      await loadBoth()
      await play(await dsh.createSession(), 'Other work', 'SKIP: no')
      assert.equal(model.requestsOf('one-off').filter(({ text }) => text.includes('skills to compose')).length, 1)
    })

    it('files the composition when the model writes one', async () => {
      clear('drafting')
      model.queue(skillText('release-and-refresh'))
      await loadBoth()
      const { kind, sources, evidence } = await waitFor('the candidate', () => pendingIn(home)[0])
      assert.deepEqual([kind, sources.map(({ name }) => name), evidence.length], ['compose', NAMES, 5])
    })

    it('drafts a merge on request, and links the outcome to the request', async () => {
      model.queue(skillText('ship'))
      const { id } = await requestEvolution(desk, 'merge', paths)
      const line = await waitFor('the outcome', () => outcomesIn(home).find(({ requestId }) => requestId === id))
      assert.deepEqual(pendingIn(home).map((candidate) => [candidate.kind, candidate.id]), [['merge', line.candidateId]])
    })
  })
})
