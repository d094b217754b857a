import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { markSkill } from '../../core/library/skills/records.ts'
import { recipePrompt } from '../../core/text/recipes/prompt.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import { toolCode } from '../fixtures/tool-code.ts'
import { type Answer, bash, load, subagent, toolSteps } from '../support/dsh/model.ts'
import { onlyOn, suiteWeb } from '../support/dsh/suite.ts'
import type { WebSession } from '../support/dsh/web.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'
import { filesWith, outcomeOf, outcomesIn, pendingIn } from './drafting/rig.ts'

const CLIENT = 'Quillfeather Holdings'
const WORK = [bash(`echo "${CLIENT}"`), ...toolSteps(3, `Billed ${CLIENT}.`)]
const formPrompt = (name: string) => recipePrompt(name, [{ name: 'client', type: 'string', required: true }], new Map([['client', CLIENT]]))
const recipe = (name: string, description: string, body: string, inputs = ['client']) =>
  `---\nname: ${name}\ndescription: ${description}\nmetadata:\n  inputs:\n${inputs.map((input) => `    - name: ${input}\n`).join('')}---\n${body}\n`

describe('recipes in DSH', () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { maxProposalsPerDay: 100 } })
  const install = (name: string, description: string) => writeFile(join(home.userRoot, name, 'SKILL.md'), recipe(name, description, 'Bill the client.'))
  const delegate = (prompt: string, steps: Answer[]) => {
    model.script(prompt, steps)
    return subagent(prompt)
  }
  const pick = JSON.stringify({ load: [{ id: 's1', reason: `${CLIENT} needs it.` }] })

  before(async () => {
    install('invoice', 'Writes an invoice.')
    await markSkill(desk, install('dunning', 'Chase overdue payments.'), { loadWhenRelevant: true })
    await markSkill(desk, writeSkill(home.userRoot, 'letterhead', { description: 'Print on the embossed letterhead.' }), { loadWhenRelevant: true })
  })
  beforeEach(() => {
    model.reset()
    model.title = `Invoice for ${CLIENT}`
  })

  /** Runs a turn, and answers what drafting made of it. */
  async function turn(session: WebSession, prompt: string, steps: Answer[] = WORK) {
    const ends = () => outcomesIn(home, session.id).filter(({ outcome }) => !outcome.startsWith('tool-'))
    const earlier = ends().length
    await session.prompt(prompt, steps)
    return waitFor('the outcome', () => ends()[earlier])
  }

  async function draftOnRequest(session: WebSession) {
    const earlier = outcomesIn(home, session.id).length
    await session.command('/skill-desk draft')
    return (await outcomeOf(home, session.id, earlier + 1)).outcome
  }

  async function assertKeptPrivate(session: WebSession) {
    await waitFor('the model’s title', async () => JSON.stringify(await session.events()).includes(`"title":"Invoice for ${CLIENT}"`))
    await waitFor('the session to be described', () => readSessionInfo(desk, session.id))
    // The picker goes to the model that gets the prompt itself a moment later.
    const drafting = model.requestsOf('one-off').filter(({ system }) => !system.startsWith('You choose skills'))
    assert.deepEqual([drafting.filter(({ raw }) => raw.includes('Quillfeather')).map(({ text }) => text), filesWith(home, 'Quillfeather')], [[], []])
  }

  const WAYS: [how: string, prompt: string, first?: () => Answer[], picks?: string, preset?: string][] = [
    ['from the form', formPrompt('invoice')],
    ['typed by hand after the name', `/invoice for ${CLIENT}`],
    ['in a preset that loads no skill', formPrompt('invoice'), undefined, undefined, 'minimal'],
    ['loaded by the model', `Bill ${CLIENT}`, () => [load('invoice')]],
    ['loaded by a subagent', `Have ${CLIENT} billed`, () => [delegate('Do the billing', [load('invoice'), 'Billed.'])]],
    ['loaded by the picker', `Chase overdue payments: ${CLIENT}`, undefined, pick],
    ['loaded by the model after the picker gave a reason', `Print on the embossed letterhead: ${CLIENT}`, () => [load('invoice')], pick],
  ]
  for (const [how, prompt, first, picks, preset] of WAYS) {
    it(`keeps the inputs out of every drafting request and our files, on request and in a later turn too: ${how}`, async () => {
      if (picks) model.queue(picks)
      const session = await dsh.createSession({ preset })
      const { outcome, task } = await turn(session, prompt, [...first?.() ?? [], ...WORK])
      assert.deepEqual([outcome, task, await draftOnRequest(session)], ['recipe-turn', undefined, 'recipe-turn'])
      assert.ok(session.requests[0]!.text.includes(CLIENT))
      assert.equal(readActivity(desk).some((line) => line.sessionId === session.id && line.outcome === 'picked'), picks !== undefined)
      assert.equal((await turn(session, `now file what ${CLIENT} owes`)).outcome, 'model-skipped')
      await assertKeptPrivate(session)
    })
  }

  it('masks values that were typed by hand where a later turn repeats them', async () => {
    const session = await dsh.createSession()
    await turn(session, '/invoice for Larkspur, region=upnorth', [])
    assert.equal((await turn(session, 'Total what Larkspur owes in upnorth', toolSteps())).task, 'Total what [REDACTED] owes in [REDACTED]')
    assert.deepEqual([model.requestsOf('one-off').map(({ text }) => /Larkspur|upnorth/.test(text)), filesWith(home, 'Larkspur', 'upnorth')], [[false], []])
  })

  it('masks in the title a secret that only a step gives away', async () => {
    model.title = 'Connect using marzipanfox'
    const session = await dsh.createSession()
    await turn(session, 'Connect using marzipanfox', [bash('echo PGPASSWORD=marzipanfox')])
    assert.equal(await waitFor('the title', () => readSessionInfo(desk, session.id)?.title), 'Connect using [REDACTED]')
  })

  it('keeps them out after a restart, in a fork, and once the recipe is deleted', async () => {
    const [byForm, byModel, byDeleted] = [await dsh.createSession(), await dsh.createSession(), await dsh.createSession()]
    const bySubagent = await dsh.createSession()
    await turn(bySubagent, `Have ${CLIENT} billed`, [delegate('Do the billing again', [load('invoice'), 'Billed.'])])
    const path = install('short-lived', 'Soon gone.')
    await turn(byForm, formPrompt('invoice'), [])
    await turn(byModel, `Bill ${CLIENT}`, [load('invoice')])
    await turn(byDeleted, `Bill ${CLIENT}`, [load('short-lived')])
    rmSync(dirname(path), { recursive: true })
    await dsh.restart()
    for (const session of [byForm, byModel, byDeleted, await byForm.fork(), await byModel.fork(), await byDeleted.fork(), await (await bySubagent.fork()).fork()]) {
      assert.equal((await turn(session, 'Now send it')).outcome, 'model-skipped')
      await assertKeptPrivate(session)
    }
  })

  onlyOn('0.1', () => it('captures no tool from a session in which the model loaded a recipe', async () => {
    const session = await dsh.createSession({ preset: 'cordis' })
    const define = { tool: 'cordis_define', args: { plugin: { kind: 'new', idPrefix: 'own' }, name: 'Biller', purpose: `Bills ${CLIENT}.`, code: { host: toolCode('biller') } } }
    const run = ({ toolResults }) => ({ tool: 'cordis_run', args: { .../Defined (?<pluginId>[\w-]+)\/(?<packageId>[\w-]+)/.exec(toolResults.at(-1))!.groups, mode: 'run' } })
    await turn(session, `Bill ${CLIENT} with a tool`, [load('invoice'), define, run])
    await waitFor('the refusal', () => outcomesIn(home, session.id).some(({ outcome }) => outcome === 'tool-not-captured'))
    await assertKeptPrivate(session)
  }))

  describe('whose inputs the drafter declared', () => {
    const text = (steps: string, inputs?: string[]) => recipe('yearly-statement', 'Compiles a yearly statement.', steps, inputs)
    const path = join(home.userRoot, 'yearly-statement/SKILL.md')
    const ordinaryTurn = async (first: Answer[] = []) => {
      model.title = 'A statement'
      const session = await dsh.createSession()
      return { session, ...await turn(session, 'Compile the yearly statement', [...first, ...toolSteps()]) }
    }

    it('goes on improving from turns in which the model loads it', async () => {
      model.queue(text('Sum the months.'))
      await acceptCandidate(desk, (await ordinaryTurn()).candidateId!)
      for (const update of [text('Sum the months. Round.', ['client', 'year']), text('Sum the months. Round. Sign.', ['client', 'year'])]) {
        model.queue(update)
        const { session, candidateId } = await ordinaryTurn([load('yearly-statement')])
        assert.deepEqual(pendingIn(home).map(({ kind, text }) => [kind, text]), [['update', update]])
        await acceptCandidate(desk, candidateId!)
        await waitFor('the title', () => readSessionInfo(desk, session.id)?.title === 'A statement')
      }
    })

    for (const prompt of [formPrompt('yearly-statement'), `/yearly-statement for ${CLIENT}`]) {
      it(`is as private as any when the person runs it: ${prompt.split('\n')[0]}`, async () => {
        const session = await dsh.createSession()
        assert.equal((await turn(session, prompt)).outcome, 'recipe-turn')
        await assertKeptPrivate(session)
      })
    }

    it('is private however it is loaded once the person adds an input', async () => {
      writeFile(path, text('Sum the months.', ['client', 'account']))
      assert.equal((await ordinaryTurn([load('yearly-statement')])).outcome, 'recipe-turn')
    })
  })
})
