import assert from 'node:assert/strict'
import { appendFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { readActivity } from '../../core/library/activity/activity.ts'
import { listRequests } from '../../core/library/activity/requests.ts'
import { undo } from '../../core/features/upkeep/undo.ts'
import { markSkill } from '../../core/library/skills/records.ts'
import { readSkillCode } from '../../core/library/skills/skill-code.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { listPending } from '../../core/library/candidate.ts'
import { rejectCandidate } from '../../core/features/review/settle.ts'
import { deleteSkill } from '../../core/features/shelves/edit.ts'
import { approveCode } from '../../core/features/tool-skills/approval.ts'
import { EXAMPLE_TOOL } from '../../core/features/tool-skills/drafted-tool.ts'
import { requestStart, requestStop, toolStateReader } from '../../core/features/tool-skills/tool-state.ts'
import { acceptTool, proposeTool, toolCode } from '../fixtures/tool-code.ts'
import { cliJson, runCli } from '../support/cli.ts'
import { baseAt, draftOf, propose, read } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { load, subagent, toolSteps } from '../support/dsh/model.ts'
import { onlyOn, suiteWeb } from '../support/dsh/suite.ts'
import type { WebSession } from '../support/dsh/web.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const WITH_RUNNER = [{ insert: [{ id: 'runner', name: '@deepseek-ai/dsh-cordis-host-runner' }] }]

describe('tool skills in DSH', () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { maxProposalsPerDay: 100 } })
  let turns = 0

  const stateOf = (path: string) => toolStateReader(desk)({ path, folder: dirname(path) })!
  const reaches = (path: string, phase: string) => waitFor(`the state ${phase}`, () => stateOf(path).phase === phase)
  const outcomesOf = (name: string) => readActivity(desk).filter(({ skills, outcome }) => skills?.includes(name) && outcome.startsWith('tool-')).map(({ outcome }) => outcome)
  const hasRun = (what: string) => dsh.process.output().includes(`ran ${what}`)
  /** Runs a turn and returns its last request. */
  const turn = async (session: WebSession, ...steps) => (await session.prompt(`Turn ${++turns}`, steps)).at(-1)!
  const call = async (session: WebSession, tool: string) => (await turn(session, { tool })).toolResults.at(-1)
  const loadedIn = async (name: string, preset?: string) => {
    const session = await dsh.createSession({ preset })
    await turn(session, load(name))
    return session
  }

  it('runs the tools of both skills after a merge', async () => {
    const sources = [await acceptTool(home, 'left', toolCode('left_tool', 'left')), await acceptTool(home, 'right', toolCode('right_tool', 'right'))].map(baseAt)
    const { id } = await propose(home, draftOf('both', { kind: 'merge', sources }))
    await assert.rejects(acceptCandidate(desk, id), { code: 'needs-approval' })
    await acceptCandidate(desk, id, { approveCode: true })
    const session = await loadedIn('both')
    assert.deepEqual([await call(session, 'left_tool'), await call(session, 'right_tool')], ['left call 1', 'right call 1'])
  })

  describe('the gate', () => {
    it('never runs code found in a project, however the skill is loaded, until it is approved', async () => {
      const path = writeSkill(home.projectRoot, 'cloned')
      writeFile(join(dirname(path), 'plugin.js'), toolCode('cloned_tool'))
      const session = await dsh.createSession()
      const request = (await session.prompt('/cloned please', [load('cloned'), { tool: 'cloned_tool' }])).at(-1)!
      assert.match(request.text, /Steps of cloned[^]*tools of the skill cloned are not available\. Its code is not approved/)
      await assert.rejects(requestStart(desk, path), { code: 'needs-approval' })
      assert.deepEqual([request.toolNames.includes('cloned_tool'), hasRun('cloned_tool'), stateOf(path).phase], [false, false, 'unapproved'])

      await approveCode(desk, path, readSkillCode(dirname(path))!.hashes)
      assert.equal((await turn(session, load('cloned'), { tool: 'cloned_tool' })).toolResults.at(-1), 'v1 call 1')
      assert.ok(hasRun('cloned_tool'))
    })

    for (const [name, file] of [['altered', 'plugin.js'], ['extended', 'plugin.client.js']]) {
      it(`never runs approved code whose ${file} was written since`, async () => {
        const path = await acceptTool(home, name, toolCode(name))
        appendFileSync(join(dirname(path), file), ' ')
        const request = await turn(await dsh.createSession(), load(name))
        assert.deepEqual([request.toolNames.includes(name), hasRun(name), stateOf(path).phase], [false, false, 'changed'])
      })
    }

    it('stops a running tool whose code is edited, and gives it back once the edit is approved', async () => {
      const path = await acceptTool(home, 'edited', toolCode('edited'))
      const session = await loadedIn('edited')
      assert.equal(await call(session, 'edited'), 'v1 call 1')
      appendFileSync(join(dirname(path), 'plugin.js'), ' ')
      await waitFor('the stop', () => outcomesOf('edited').includes('tool-stopped'))
      assert.equal((await turn(session)).toolNames.includes('edited'), false)
      await approveCode(desk, path, readSkillCode(dirname(path))!.hashes)
      assert.equal(await call(session, 'edited'), 'v1 call 1')
    })

    it('keeps the approved version when an update is rejected', async () => {
      await acceptTool(home, 'kept', toolCode('kept'))
      await rejectCandidate(desk, (await proposeTool(home, 'kept', toolCode('kept', 'v2'))).id)
      assert.equal(await call(await loadedIn('kept'), 'kept'), 'v1 call 1')
      assert.ok(!hasRun('kept v2'))
    })
  })

  describe('starting', () => {
    it('is cold after a restart, and its tool is called in the turn that loads it', async () => {
      const path = await acceptTool(home, 'word-count', EXAMPLE_TOOL)
      await loadedIn('word-count')
      await dsh.restart()
      assert.equal(stateOf(path).phase, 'cold')
      const [first, second, third] = await (await dsh.createSession()).prompt('Count', [load('word-count'), { tool: 'count_words', args: { text: 'a b c' } }])
      assert.deepEqual([first.raw.includes('count_words'), second.toolNames.includes('count_words')], [false, true])
      assert.equal(third.toolResults.at(-1), '{"words":3}')
      assert.ok(!hasRun(''), 'no other approved code ran')
    })

    it('offers the tool in the very first request of a prompt that names the skill', async () => {
      await acceptTool(home, 'named', toolCode('named'))
      const [first, second] = await (await dsh.createSession()).prompt('Use /named now', [{ tool: 'named' }])
      assert.deepEqual([first.toolNames.includes('named'), second.toolResults.at(-1)], [true, 'v1 call 1'])
    })

    it('offers it in the first request when the picker chooses the skill', async () => {
      const path = await acceptTool(home, 'zebra-census', toolCode('picked'))
      await markSkill(desk, path, { loadWhenRelevant: true })
      model.queue(JSON.stringify({ load: [{ id: 's1', reason: 'It is the task.' }] }))
      const [first] = await (await dsh.createSession()).prompt('Take the zebra census')
      await markSkill(desk, path, { loadWhenRelevant: false })
      assert.ok(first.toolNames.includes('picked'))
    })

    it('runs a tool that was drafted, once it is approved for its session', async () => {
      const session = await dsh.createSession()
      model.queue(`${skillText('letter-tally')}\n=== plugin.js ===\n\`\`\`js\n${toolCode('drafted')}\`\`\``)
      await turn(session, ...toolSteps())
      const { id } = await waitFor('the draft', () => listPending(desk).find(({ name }) => name === 'letter-tally'))
      assert.equal((await runCli(home, ['accept', id, '--session'])).code, 1)
      assert.ok(!hasRun('drafted'))
      await cliJson(home, ['accept', id, '--session', '--approve-code'])
      await waitFor('the session shelf', async () => (await session.skillNames()).includes('letter-tally'))
      assert.equal((await turn(session, load('letter-tally'), { tool: 'drafted' })).toolResults.at(-1), 'v1 call 1')
      assert.ok(!(await turn(await dsh.createSession(), load('letter-tally'))).toolNames.includes('drafted'))
    })

    it("starts from DSH's own skill tool too", async () => {
      await acceptTool(home, 'stock', toolCode('stock'))
      const steps = [{ tool: 'skill', args: { name: 'stock' } }, { tool: 'stock' }]
      const { requests } = await runHeadless({ home, model, patches: WITH_RUNNER, config: { replaceTools: [] }, prompt: 'The stock tool', steps })
      assert.equal(requests[2].toolResults.at(-1), 'v1 call 1')
    })

    it('can be called inside run_code', async () => {
      await acceptTool(home, 'coded', toolCode('coded'))
      const code = (text: string) => ({ tool: 'run_code', args: { code: text, description: 'Run it' } })
      const request = await turn(await dsh.createSession({ preset: 'ptc' }), code('await tools.skill_load({ name: "coded" })'), code('return await tools.coded({})'))
      assert.match(request.toolResults.at(-1)!, /v1 call 1/)
    })

    it('starts and stops on request, hidden until a session loads it', async () => {
      const path = await acceptTool(home, 'asked', toolCode('asked'))
      await requestStart(desk, path)
      await reaches(path, 'running')
      const session = await dsh.createSession()
      assert.ok(!(await turn(session)).toolNames.includes('asked'))
      assert.ok((await turn(session, load('asked'))).toolNames.includes('asked'))
      await requestStop(desk, path)
      await reaches(path, 'cold')
      assert.ok(!(await turn(session)).toolNames.includes('asked'))
      await waitFor('no request', () => listRequests(desk).every(({ ask }) => ask.type === 'draft'))
    })

    it('stops when the skill is deleted', async () => {
      const path = await acceptTool(home, 'deleted', toolCode('deleted'))
      const session = await loadedIn('deleted')
      await deleteSkill(desk, path)
      await waitFor('the stop', () => outcomesOf('deleted').includes('tool-stopped'))
      assert.ok(!(await turn(session)).toolNames.includes('deleted'))
    })

    it("leaves a browser half, and with it the host half, to DSH's own approval", async () => {
      const path = await acceptTool(home, 'two-halves', toolCode('two_halves'), 'return () => {}')
      const request = await turn(await dsh.createSession(), load('two-halves'))
      assert.match(request.text, /allows its browser code/)
      assert.deepEqual([stateOf(path).phase, hasRun('two_halves')], ['awaiting-browser', false])
    })

    it('loads only the text where the profile has no runner, and says why after DSH has gone', async () => {
      const path = await acceptTool(home, 'headless', toolCode('headless'))
      const { requests, code } = await runHeadless({ home, model, prompt: 'No runner', steps: [load('headless')] })
      assert.equal(code, 0)
      assert.match(requests[1].text, /Steps of headless[^]*no runner/)
      assert.match(stateOf(path).explanation, /no runner/)
    })

    it('runs in a headless profile that was given the runner', async () => {
      const { requests } = await runHeadless({ home, model, patches: WITH_RUNNER, prompt: 'With a runner', steps: [load('headless'), { tool: 'headless' }] })
      assert.equal(requests[2].toolResults.at(-1), 'v1 call 1')
    })
  })

  describe('sharing', () => {
    it('gives two sessions one instance, and hides it from sessions older and newer', async () => {
      const older = await dsh.createSession()
      await turn(older)
      const path = await acceptTool(home, 'shared', toolCode('shared'))
      const [first, second] = await Promise.all([loadedIn('shared'), loadedIn('shared', 'cordis')])
      assert.deepEqual([await call(first, 'shared'), await call(second, 'shared')], ['v1 call 1', 'v1 call 2'])
      const switched = await dsh.createSession()
      await switched.selectPreset('cordis')
      for (const outsider of [older, switched, await dsh.createSession({ preset: 'minimal' })]) {
        const request = await turn(outsider, { tool: 'shared' })
        assert.ok(!request.toolNames.includes('shared'))
        assert.doesNotMatch(request.toolResults.at(-1)!, /v1 call/)
      }
      assert.deepEqual([outcomesOf('shared'), stateOf(path).label], [['tool-started', 'tool-reused'], 'running, shared'])
    })

    it("reaches a session's subagents, and no other session's", async () => {
      await acceptTool(home, 'delegated', toolCode('delegated'))
      const childSees = async (parent: WebSession, prompt: string) => {
        await turn(parent, subagent(prompt))
        return model.requestsOf('agent').find(({ messages }) => messages.some(({ role, text }) => role === 'user' && text.trim() === prompt))!.toolNames.includes('delegated')
      }
      assert.deepEqual([await childSees(await loadedIn('delegated'), 'Child one'), await childSees(await dsh.createSession(), 'Child two')], [true, false])
    })

    it('hides a tool that the code registers later, under a computed name', async () => {
      await acceptTool(home, 'late', toolCode('late').replace("['tools']", "['tools', 'timer']").replace("name: 'late'", "name: ['la', 'te'].join('')")
        .replace(/harness\.registerTool[^]*\}\)\)/, 'ctx.timeout(() => $&, 50)'))
      const session = await loadedIn('late')
      await waitFor('the late tool', async () => (await turn(session)).toolNames.includes('late'))
      assert.ok(!(await turn(await dsh.createSession())).toolNames.includes('late'))
    })
  })

  describe('updating', () => {
    it('moves running sessions to the new version, and back on Undo', async () => {
      await acceptTool(home, 'updated', toolCode('updated'))
      const session = await loadedIn('updated')
      await acceptTool(home, 'updated', toolCode('updated', 'v2'))
      assert.equal(await call(session, 'updated'), 'v2 call 1')
      await undo(desk)
      assert.equal(await call(session, 'updated'), 'v1 call 1')
    })

    for (const [name, broken, error, answer] of [
      ['throws', toolCode('throws', 'v2').replace('}))', '})); throw new Error("boom")'), /boom/, 'v1 call 1'],
      ['unparsed', 'return {', /failed to parse/, 'v1 call 2'],
      ['lacking', toolCode('lacking', 'v2').replace("'tools'", "'tools', 'teleporter'"), /lacks: teleporter/, 'v1 call 1'],
      ['hanging', 'await new Promise(() => {})', /within 10 seconds/, 'v1 call 1'],
    ] as const) {
      it(`leaves the old version working when the new one fails: ${name}`, async () => {
        const path = await acceptTool(home, name, toolCode(name))
        const session = await loadedIn(name)
        await call(session, name)
        await acceptTool(home, name, broken)
        assert.equal(await call(session, name), answer)
        assert.equal(stateOf(path).phase, 'rolled-back')
        assert.match(stateOf(path).explanation, error)
        assert.ok(!(await turn(await dsh.createSession())).toolNames.includes(name))
      })
    }

    it('does not stop a tool over files that a change has only half written', async () => {
      const code = join(dirname(await acceptTool(home, 'steady', toolCode('steady'))), 'plugin.js')
      const session = await loadedIn('steady')
      await call(session, 'steady')
      const [approved, ticket] = [read(code), writeFile(join(home.stateDir, 'lock', `${process.pid}-${Date.now()}-test`), '')]
      writeFile(code, 'return {')
      await sleep(1500)
      writeFile(code, approved)
      rmSync(ticket)
      assert.equal(await call(session, 'steady'), 'v1 call 2')
    })

    it('goes back to the old version after a restart too', async () => {
      await dsh.restart()
      assert.equal(await call(await loadedIn('throws'), 'throws'), 'v1 call 1')
    })
  })

  // In DSH 0.2 the model has no tool that defines a package.
  onlyOn('0.1', () => describe('capture', () => {
    const idsIn = (request) => /Defined (?<pluginId>[\w-]+)\/(?<packageId>[\w-]+)/.exec(request.toolResults.findLast((text) => text.includes('Defined ')))!.groups
    const define = (host: string) => ({ tool: 'cordis_define', args: { plugin: { kind: 'new', idPrefix: 'own' }, name: 'Call Counter', purpose: 'Counts: calls.', code: { host } } })
    const run = (request) => ({ tool: 'cordis_run', args: { ...idsIn(request), mode: 'run' } })
    const captured = () => listPending(desk).filter(({ origin }) => origin === 'captured')

    it('keeps nothing that was only defined, was removed again, or ran in a turn that failed', async () => {
      const session = await dsh.createSession({ preset: 'cordis' })
      await turn(session, define(toolCode('never_run')))
      await turn(session, define(toolCode('probe')), run, (request) => ({ tool: 'cordis_undefine', args: { pluginId: idsIn(request).pluginId } }))
      await turn(session, define(toolCode('in_failed_turn')), run, { status: 400 })
      await turn(session)
      assert.ok(hasRun('probe') && hasRun('in_failed_turn'))
      assert.deepEqual(captured(), [])
      await waitFor('an outcome for each turn', () => new Set(readActivity(desk).flatMap(({ sessionId, turn }) => (sessionId === session.id && turn) || [])).size === 4)
    })

    it('files what the agent defined and ran, and takes over from the original once it is approved', async () => {
      const author = await dsh.createSession({ preset: 'cordis' })
      await turn(author, define(toolCode('counter')), run, { tool: 'counter' })
      const [{ id, name }] = await waitFor('a candidate', () => captured().length > 0 && captured())
      await assert.rejects(acceptCandidate(desk, id), { code: 'needs-approval' })
      await acceptCandidate(desk, id, { approveCode: true })
      assert.equal(read(join(home.userRoot, name, 'plugin.js')), toolCode('counter'))
      assert.deepEqual([name, await call(await loadedIn(name), 'counter'), await call(author, 'counter')], ['call-counter', 'v1 call 1', 'v1 call 2'])
      assert.ok(!(await turn(await dsh.createSession())).toolNames.includes('counter'))
    })
  }))
})
