import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { listRequests, removeRequest } from '../../../core/library/activity/requests.ts'
import { SECRET_FORMS } from '../../fixtures/secret-forms.ts'
import { taskSkill } from '../../fixtures/task-skills.ts'
import { cliJson } from '../../support/cli.ts'
import { deskOf } from '../../support/desk.ts'
import { type Answer, bash, load, subagent, toolSteps } from '../../support/dsh/model.ts'
import { suiteWeb } from '../../support/dsh/suite.ts'
import { skillText, writeFile } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { filesWith, gate, outcomeOf, outcomesIn, pendingIn } from './rig.ts'

describe('drafting in DSH web', () => {
  const OWN_SECRET = 'Wq7zRk2mVx9pLt4n'
  const { home, model, dsh } = suiteWeb({ config: { maxProposalsPerDay: 100 }, env: { DEPLOY_TOKEN: OWN_SECRET } })
  beforeEach(() => model.reset())
  afterEach(() => {
    for (const area of ['pending', 'settled', 'uses']) rmSync(join(home.stateDir, area), { recursive: true, force: true })
  })

  const calls = () => model.requestsOf('one-off')
  async function play(prompt: string, steps: Answer[] = toolSteps(), preset?: string) {
    const session = await dsh.createSession({ preset })
    const requests = await session.prompt(prompt, steps)
    return { session, requests, line: await outcomeOf(home, session.id) }
  }
  async function install(name: string, text: string) {
    const path = writeFile(join(home.userRoot, name, 'SKILL.md'), text)
    const session = await dsh.createSession()
    await waitFor(`DSH to find ${name}`, async () => (await session.skillNames()).includes(name))
    return path
  }

  describe('when a draft is made', () => {
    before(() => install('house-style', skillText('house-style', { description: 'Zebra quartz.', body: 'Prefer tabs.' })))
    const code = (...lines: string[]) => ({ tool: 'run_code', args: { code: lines.join('\n'), description: 'Run it' } })
    const echo = "await tools.bash({ command: 'echo in-code', description: 'Echo' })"
    const CASES: [title: string, steps: Answer[], outcome: string, preset?: string][] = [
      ['three tool calls', toolSteps(3), 'model-skipped'],
      ['two tool calls', toolSteps(2), 'too-few-calls'],
      ['two calls, a skill search and a skill load', [{ tool: 'skill_search', args: { query: 'zebra' } }, load('house-style'), ...toolSteps(2)], 'too-few-calls'],
      ['three calls inside run_code', [code(echo, echo, echo), 'Done.'], 'model-skipped', 'ptc'],
      ['two calls and a skill load inside run_code', [code(echo, echo, "await tools.skill_load({ name: 'house-style' })"), 'Done.'], 'too-few-calls', 'ptc'],
      ['three calls and a model error', [...toolSteps(3).slice(0, 3), { status: 400 }], 'turn-unfinished'],
      ['three calls and a cut-off answer', [...toolSteps(3).slice(0, 3), { text: 'The res', finish: 'length' }], 'turn-unfinished'],
    ]
    for (const [title, steps, outcome, preset] of CASES) {
      it(`logs ${outcome} after ${title}`, async () => {
        const { line } = await play(`Work with ${title}`, steps, preset)
        assert.deepEqual([line.outcome, line.task, line.turn], [outcome, `Work with ${title}`, 1])
        assert.equal(calls().length, outcome === 'model-skipped' ? 1 : 0)
      })
    }

    for (const [during, step] of [['a tool', bash('sleep 600')], ['a model request', { after: gate().opened }]] as const) {
      it(`drafts nothing from a turn cancelled during ${during}, and keeps it for the next`, async () => {
        const session = await dsh.createSession()
        await session.send(`Cancelled during ${during}`, [...toolSteps(3).slice(0, 3), step])
        await model.waitForRequest('agent', 4)
        if ('tool' in step) await waitFor('the fourth tool call', async () => (await session.events()).filter(({ type }) => type === 'tool/call').length === 4)
        await session.cancel()
        await session.prompt('One more step', toolSteps(1))
        const { id, ask } = await waitFor('the episode', () => listRequests(deskOf(home))[0])
        removeRequest(deskOf(home), id)
        assert.deepEqual([outcomesIn(home, session.id).map(({ outcome }) => outcome), calls().length], [['turn-unfinished'], 0])
        assert.equal(ask.said, `Cancelled during ${during} → One more step`)
      })
    }

    it('drafts nothing from a subagent’s turn', async () => {
      model.script('Child work', toolSteps(3))
      const { line } = await play('Delegate it', [subagent('Child work'), 'Done.'])
      assert.deepEqual([line.outcome, calls().length], ['too-few-calls', 0])
      assert.ok(outcomesIn(home).some(({ outcome }) => outcome === 'subagent-turn'))
    })

    it('lets the next prompt run during a draft, and drafts that turn afterwards, with the first candidate in view', async () => {
      const held = gate()
      model.queue({ text: taskSkill('sum-csv'), after: held.opened }, taskSkill('rotate-logs'))
      const session = await dsh.createSession()
      await session.prompt('Total the CSV', toolSteps())
      await model.waitForRequest('one-off')
      await session.prompt('Rotate the logs', toolSteps())
      assert.equal(calls().length, 1)
      held.open()
      await outcomeOf(home, session.id, 2)
      assert.deepEqual(pendingIn(home).map(({ name }) => name), ['sum-csv', 'rotate-logs'])
      assert.match(calls()[1]!.text, /waiting for review[^]*sum-csv/)
      assert.match(calls()[1]!.text, /<judged-before[^]*Total the CSV[^]*<\/judged-before[^]*Rotate the logs/)
      await session.prompt('Anything else?')
      assert.ok(!model.requestsOf('agent').some(({ raw }) => /sum-csv|rotate-logs/.test(raw)))
    })

    it('shows the request before with a bare "go ahead"', async () => {
      const { session } = await play('Plan the move to the new queue', ['Here is the plan.'])
      await session.prompt('Go ahead', toolSteps())
      assert.equal((await outcomeOf(home, session.id, 2)).task, 'Plan the move to the new queue → Go ahead')
      assert.match(calls()[0]!.text, /Plan the move to the new queue/)
    })

    it('drafts from the last turn with work on /skill-desk draft', async () => {
      const { session } = await play('Total one column', toolSteps(1))
      await session.prompt('Thanks')
      model.queue(taskSkill('sum-csv'))
      assert.equal((await session.command('/skill-desk draft')).kind, 'success')
      assert.deepEqual([(await outcomeOf(home, session.id, 3)).outcome, pendingIn(home)[0]!.evidence[0]!.task], ['drafted', 'Total one column'])
    })
  })

  describe('a model that fails', () => {
    const CUT = { text: taskSkill('sum-csv'), finish: 'length' }
    const FAILURES: [title: string, replies: Answer[], detail: RegExp][] = [
      ['401', [{ status: 401 }], /401/],
      ['a stream that ends without a finish reason', [{ text: taskSkill('sum-csv'), finish: null }], /broke off|stop reason/],
      ['a stream that a filter ends', [{ text: taskSkill('sum-csv'), finish: 'content_filter' }], /content_filter/],
      ['500', [{ status: 500 }], /500/],
      ['an empty reply', [{ text: '' }], /empty/i],
      ['two cut-off replies', [CUT, CUT], /cut off/],
      ['two replies that are no skill', ['Hello!', 'Hello again!'], /neither/],
    ]
    for (const [title, replies, detail] of FAILURES) {
      it(`leaves the turn unharmed and a line in the log after ${title}`, async () => {
        model.queue(...replies)
        const { session, line } = await play(`Work before ${title}`)
        assert.deepEqual([line.outcome, calls().length, pendingIn(home)], ['draft-failed', replies.length, []])
        assert.match(line.detail!, detail)
        assert.match(JSON.stringify((await session.events()).findLast(({ type }) => type === 'turn/end')), /completed/)
      })
    }

    it('leaves the turn unharmed and a line in the log after a time-out', async () => {
      await dsh.restart({ config: { ...dsh.options.config, timeoutMs: 1000 } })
      model.queue({ after: gate().opened })
      const { session, line } = await play('Work before a time-out')
      assert.deepEqual([line.outcome, line.detail], ['draft-failed', 'The call timed out after 1000 ms.'])
      await dsh.restart({ config: { maxProposalsPerDay: 100 } })
      assert.equal((await session.prompt('Still there?')).length, 1)
    })
  })

  describe('a turn that loaded a skill', () => {
    let path: string
    before(async () => (path = await install('cut-release', taskSkill('cut-release'))))
    const update = taskSkill('cut-release', { extra: '4. Announce it.' })
    const WAYS: [string, string, Answer[]][] = [['skill_load and a part of its name', 'Ship it', [load('release')]], ['/name', '/cut-release now', []]]
    for (const [way, prompt, steps] of WAYS) {
      it(`gives an update when it came by ${way}`, async () => {
        model.queue(update)
        await play(prompt, [...steps, ...toolSteps()])
        assert.match(calls()[0]!.text, /Skills that the turn loaded\n<skill-\w+ name="cut-release">[^]*--follow-tags/)
        assert.deepEqual(pendingIn(home).map(({ kind, proposals, text }) => [kind, proposals[0]!.target?.path, text]), [['update', path, update]])
        assert.equal(readFileSync(path, 'utf8'), taskSkill('cut-release'))
      })
    }

    it('does not count an injected skill as loaded', async () => {
      await cliJson(home, ['inject', 'add', 'house-style'])
      await waitFor('the injection', async () => (await (await dsh.createSession()).prompt('Hello'))[0]!.raw.includes('Prefer tabs.'))
      await play('Tidy the imports')
      await cliJson(home, ['inject', 'remove', 'house-style'])
      assert.ok(!calls()[0]!.text.includes('Prefer tabs.'))
    })
  })

  it('revises a candidate on request and keeps the earlier text', async () => {
    model.queue(taskSkill('sum-csv'), taskSkill('sum-csv', { extra: '4. Mind the currency.' }))
    await play('Total the invoices')
    const [first] = pendingIn(home)
    await cliJson(home, ['revise', first!.id, 'mention', 'currencies'])
    const revised = await waitFor('the revision', () => pendingIn(home).find(({ origin }) => origin === 'revised'))
    assert.match(calls()[1]!.text, /Total the invoices[^]*thousands separators[^]*mention currencies/)
    assert.deepEqual([revised.earlier, pendingIn(home).length, readFileSync(join(home.stateDir, 'candidates', first!.id, 'sum-csv/SKILL.md'), 'utf8')], [[first!.id], 1, first!.text])
  })

  it('drops a draft whose request is cancelled, with its saved turn, and goes on to the next', async () => {
    model.queue({ after: gate().opened })
    const session = await dsh.createSession()
    await session.prompt('Second thoughts', toolSteps())
    await model.waitForRequest('one-off')
    removeRequest(deskOf(home), listRequests(deskOf(home))[0]!.id)
    assert.equal((await play('The next task')).line.outcome, 'model-skipped')
    assert.deepEqual(filesWith(home, '"request": "Second thoughts"'), [])
  })

  it('gives one candidate for twenty similar turns', async () => {
    const session = await dsh.createSession()
    for (let turn = 1; turn <= 20; turn++) {
      model.queue(taskSkill('sum-csv', { name: ['sum-csv', 'csv-totals', 'total-csv-columns'][turn % 3], extra: `Note ${turn}.` }))
      await session.prompt(`Total sales-${turn}.csv`, toolSteps())
    }
    await outcomeOf(home, session.id, 20)
    assert.deepEqual([pendingIn(home).map(({ evidence }) => evidence.length), calls().length], [[20], 20])
  })

  it(`lets none of ${SECRET_FORMS.length} forms of secret reach the drafting request or our files`, async () => {
    const quarter = (part: number) => SECRET_FORMS.filter((_, index) => index % 4 === part).map(({ text }) => text).join('\n\n')
    const file = writeFile(join(home.workspace, 'notes.txt'), `${quarter(0)}\n\n${OWN_SECRET}`)
    model.queue(`REASON: uses ${SECRET_FORMS[0]!.text}\n${taskSkill('restore-database', { extra: `${SECRET_FORMS.map(({ text }) => text).join('\n\n')}\n\n${OWN_SECRET}` })}`)
    const write = { tool: 'write', args: { file_path: 'copy.txt', content: quarter(1) } }
    const { requests, line } = await play(`Use these:\n${quarter(2)}`, [bash(`cat ${file}`), write, bash('ls'), quarter(3)])
    assert.equal(line.outcome, 'drafted')
    assert.ok(requests.at(-1)!.text.includes(OWN_SECRET), 'the agent itself saw them')
    const secrets = [...SECRET_FORMS.map(({ secret }) => secret), OWN_SECRET].filter(({ length }) => length >= 8)
    const pieces = secrets.flatMap((secret) => [secret.slice(0, 8), secret.slice(-8)])
    assert.ok(secrets.length >= 30)
    assert.deepEqual([pieces.filter((piece) => calls()[0]!.text.includes(piece)), filesWith(home, ...pieces)], [[], []])
  })
})
