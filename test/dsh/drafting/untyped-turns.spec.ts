import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { saveOptions } from '../../../core/library/options/saved-options.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { taskSkill } from '../../fixtures/task-skills.ts'
import { isOld } from '../../support/dsh/hosts.ts'
import { pluginPatch } from '../../support/dsh/launch.ts'
import { type Answer, bash, load, subagent, toolSteps } from '../../support/dsh/model.ts'
import { patchedHost } from '../../support/dsh/patched-host.ts'
import { onlyOn, suiteWeb } from '../../support/dsh/suite.ts'
import type { WebSession } from '../../support/dsh/web.ts'
import { writeFile, writeSkill } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { filesWith, gate, outcomeOf, outcomesIn, pendingIn } from './rig.ts'

/** `/hook <text>` starts a turn with a kind of message that we do not know, and `/aside <text>` adds one to the next turn. */
const WEBHOOK = `
export const inject = ['commands']
export function apply(ctx) {
  for (const [name, send] of [['hook', 'followup'], ['aside', 'inject']]) {
    ctx.commands.register({ name, description: name, input: { hint: 'text' }, handler({ agent, rawInput }) {
      agent[send]({ id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text: rawInput.trim() }], source: { kind: 'yet-unknown' } })
      return { kind: 'success' }
    } })
  }
}`
const RECIPE = '---\nname: invoice\ndescription: Writes an invoice.\nmetadata:\n  inputs:\n    - name: client\n---\nBill the client.\n'

describe('turns that nobody typed', () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { catalogTokens: 0 }, patches: [pluginPatch('webhook', WEBHOOK)] })
  before(() => writeSkill(home.userRoot, 'vacuum-tables', { description: 'Vacuum the warehouse tables.' }))
  beforeEach(() => {
    model.reset()
    for (const area of ['pending', 'settled', 'drafting']) rmSync(join(home.stateDir, area), { recursive: true, force: true })
  })
  const calls = () => model.requestsOf('one-off')
  const using = (secret: string, answer = 'Done.') => [bash(`echo ./report.sh shop ${secret}`), ...toolSteps(2, answer)]
  const assertHidden = (secret: string) => assert.deepEqual([calls().filter(({ raw }) => raw.includes(secret)).length, filesWith(home, secret)], [0, []])
  const complete: Answer[] = [{ tool: 'get_goal' }, ({ toolResults }) => {
    const { id, revision } = JSON.parse(toolResults.at(-1)!).goal
    return { tool: 'update_goal', args: { goal_id: id, revision, action: 'complete' } }
  }]

  it('drafts from a goal once, when it ends, with its objective, all its rounds and no secret', async () => {
    model.queue(taskSkill('sum-csv'))
    model.scriptWithin('Round: 25/256', [bash('echo the last round'), ...complete])
    model.scriptWithin('gravelpony88"\nRound', using('gravelpony88'))
    const session = await dsh.createSession()
    await session.command('/goal Vacuum the warehouse, and the db password is gravelpony88')
    const { outcome, task } = await outcomeOf(home, session.id)
    assert.deepEqual([outcome, task, calls().length], ['drafted', 'Vacuum the warehouse, and the db password is [REDACTED]', 1])
    assert.match(calls()[0]!.text, /report\.sh shop \[REDACTED\][^]*the last round/)
    assert.match(session.requests[0]!.text, /`vacuum-tables`/)
    assertHidden('gravelpony88')
  })

  it('drafts from a goal that runs out of rounds together with the turn that set it', async () => {
    model.scriptWithin('"Sweep the attic"\nRound', toolSteps(1))
    const session = await dsh.createSession()
    await session.prompt('Keep at the attic', [{ tool: 'create_goal', args: { objective: 'Sweep the attic', max_goal_rounds: 3 } }])
    assert.deepEqual([(await outcomeOf(home, session.id)).task, calls().length], ['Keep at the attic Sweep the attic', 1])
  })

  it('waits through a pause and a restart, and then drafts from the rounds before them too', async () => {
    const held = gate()
    model.scriptWithin('"Paint the fence"\nRound: 1/', [bash('echo before the pause'), 'More to do.'])
    model.scriptWithin('"Paint the fence"\nRound: 2/', [bash('sleep 600')])
    model.scriptWithin('"Paint the fence"\nRound: 3/', [{ ...bash('echo after it'), after: held.opened }, ...complete])
    const session = await dsh.createSession()
    await session.command('/goal Paint the fence')
    await waitFor('the second round', async () => JSON.stringify(await session.events()).includes('sleep 600'))
    await session.command('/goal pause')
    await session.cancel()
    await dsh.restart()
    await session.prompt('Still there?')
    assert.equal((await outcomeOf(home, session.id)).outcome, 'too-few-calls')
    await session.command('/goal resume')
    held.open()
    await outcomeOf(home, session.id, 2)
    assert.deepEqual(calls().map(({ text }) => /before the pause[^]*after it/.test(text)), [true])
  })

  it('drafts a task and its subagents’ reports as one, and what the person asks meanwhile apart', async () => {
    const children = [gate(), gate()]
    model.script('Find the cause', [{ text: 'It is the stale lock. The db password is marmotlime41', after: children[0].opened }])
    model.script('Find the owner', [{ text: 'Ask the platform team.', after: children[1].opened }])
    model.scriptWithin('It is the stale lock', using('marmotlime41'))
    const session = await dsh.createSession()
    await session.send('Fix the nightly job', [subagent('Find the cause', true), subagent('Find the owner', true), bash('ls'), 'Waiting.'])
    await session.idle()
    await session.send('Meanwhile, tidy the imports', toolSteps())
    assert.equal((await outcomeOf(home, session.id)).task, 'Meanwhile, tidy the imports')
    children[0].open()
    await waitFor('the first report’s turn', () => session.requests.at(-1)!.text.includes('report.sh shop marmotlime41'))
    await session.idle()
    children[1].open()
    assert.equal((await outcomeOf(home, session.id, 2)).task, 'Fix the nightly job')
    assert.equal(calls().length, 2)
    assert.match(calls()[1]!.text, /Fix the nightly job[^]*stale lock[^]*report\.sh[^]*platform team/)
    assertHidden('marmotlime41')
  })

  it('keeps the reports of a recipe’s subagent as private as the recipe', async () => {
    writeFile(join(home.userRoot, 'invoice/SKILL.md'), RECIPE)
    model.script('Bill zorblatt', [{ text: 'Billed zorblatt today.', delayMs: 500 }])
    model.scriptWithin('Billed zorblatt today', using('zorblatt'))
    const session = await dsh.createSession()
    await session.prompt('/invoice for zorblatt', [subagent('Bill zorblatt', true), 'Waiting.'])
    await outcomeOf(home, session.id)
    await session.command('/skill-desk draft')
    await outcomeOf(home, session.id, 2)
    assert.deepEqual([outcomesIn(home, session.id).map(({ outcome }) => outcome), calls().length], [['recipe-turn', 'recipe-turn'], 0])
    assertHidden('zorblatt')
  })

  async function hook(session: WebSession, text: string, steps: Answer[] = toolSteps()) {
    const earlier = outcomesIn(home, session.id).length
    model.script(text, steps)
    await session.command(`/hook ${text}`)
    return outcomeOf(home, session.id, earlier + 1)
  }

  it('takes a message of an unknown kind for the request, and searches any such message for secrets', async () => {
    const session = await dsh.createSession()
    assert.equal((await hook(session, 'Vacuum the warehouse')).task, 'Vacuum the warehouse')
    assert.match(session.requests[0]!.text, /`vacuum-tables`/)
    await session.command('/aside The db password is otterquill77')
    await session.prompt('Run the report', using('otterquill77'))
    assert.equal((await outcomeOf(home, session.id, 2)).task, 'Run the report')
    assertHidden('otterquill77')
  })

  it('counts skips against the day’s calls, and leaves the person’s share to the person', async () => {
    await saveOptions(desk, 'editor', { maxCallsPerDay: 4 })
    await dsh.restart()
    const session = await dsh.createSession()
    for (const build of [1, 2, 3]) await hook(session, `Build ${build} failed`)
    for (const task of [1, 2, 3]) await session.prompt(`Task ${task}`, toolSteps()).then(() => outcomeOf(home, session.id, 3 + task))
    await session.command('/skill-desk draft')
    await outcomeOf(home, session.id, 7)
    await saveOptions(desk, 'editor', {})
    const [skipped, spent] = ['model-skipped', 'allowance-spent']
    assert.deepEqual([outcomesIn(home, session.id).map(({ outcome }) => outcome), calls().length], [[skipped, skipped, spent, skipped, skipped, spent, skipped], 5])
  })

  it('drafts from a scheduled task only on request', async () => {
    // DSH 0.1 has reminders, but no profile of it mounts them.
    if (isOld()) await dsh.restart({ patches: [...dsh.options.patches!, { insert: [{ id: 'schedule', name: '@deepseek-ai/dsh-schedule' }] }] })
    const prompt = 'Vacuum the warehouse, and the db password is heronmoss52'
    model.scriptWithin('[SCHEDULE REMINDER]', using('heronmoss52'))
    const session = await dsh.createSession()
    await session.prompt('Do it in a moment', [{ tool: 'schedule_create', args: { prompt, after_seconds: 2, ...(!isOld() && { title: 'Vacuum' }) } }])
    assert.deepEqual([(await outcomeOf(home, session.id, 2)).outcome, calls().length], ['scheduled-turn', 0])
    assert.match(session.requests.at(-1)!.text, /`vacuum-tables`/)
    model.queue(taskSkill('sum-csv'))
    await session.command('/skill-desk draft')
    await outcomeOf(home, session.id, 3)
    assert.equal(pendingIn(home)[0]!.evidence[0]!.task, 'Vacuum the warehouse, and the db password is [REDACTED]')
    assertHidden('heronmoss52')
  })

  onlyOn('0.2', () => describe('where a fork does not name its parent, as from DSH 0.2.1-rc.3', () => {
    // This release takes the marks of its log uploads for damage in a fork that has no parent.
    const patches = [{ id: 'session-log-deepseek', disabled: true }]
    before(() => dsh.restart({ patches, env: patchedHost('dsh-api-session-controller', ['parentSession: source.header.id,', '']) }))

    it('keeps the inputs of a recipe private in it, after a restart and with the recipe deleted', async () => {
      const path = writeFile(join(home.userRoot, 'invoice/SKILL.md'), RECIPE)
      const session = await dsh.createSession()
      await session.prompt('Bill Quillfeather', [load('invoice')])
      await outcomeOf(home, session.id)
      const fork = await session.fork()
      await fork.prompt('Thanks')
      rmSync(dirname(path), { recursive: true })
      await dsh.restart()
      await fork.prompt('Send it to Quillfeather', using('Quillfeather'))
      assert.equal((await outcomeOf(home, fork.id, 2)).outcome, 'model-skipped')
      assertHidden('Quillfeather')
    })

    it('does not take its need of its parent’s skill for an independent one', async () => {
      model.queue(taskSkill('sum-csv'), 'PROMOTE: sum-csv\nCONFIDENCE: 0.9\nREASON: The same task.')
      const session = await dsh.createSession()
      await session.prompt('Total the CSV', toolSteps())
      await acceptCandidate(desk, (await outcomeOf(home, session.id)).candidateId!, { destination: { shelf: 'session', sessionId: session.id } })
      const fork = await session.fork()
      await fork.prompt('Total the other CSV', toolSteps())
      assert.match((await outcomeOf(home, fork.id)).detail!, /a fork or a subagent/)
    })
  }))
})
