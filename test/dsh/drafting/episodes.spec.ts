import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readActivity } from '../../../core/library/activity/activity.ts'
import { listRequests } from '../../../core/library/activity/requests.ts'
import { cliJson } from '../../support/cli.ts'
import { runHeadless } from '../../support/dsh/headless.ts'
import { bash, load, toolSteps } from '../../support/dsh/model.ts'
import { onlyOn, suiteModel, suiteWeb } from '../../support/dsh/suite.ts'
import { createHome, skillText, writeFile, writeSkill } from '../../support/home.ts'
import { projectPath } from '../../support/project.ts'
import { waitFor } from '../../support/wait.ts'
import { outcomeOf, pendingIn } from './rig.ts'

describe('episodes in DSH Web', () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { quietMs: 30_000 } })
  const callsAbout = (text: string) => model.requestsOf('one-off').filter((request) => request.text.includes(text))

  it('judges short turns in one call once the session is quiet, and lets a correction replace the draft', async () => {
    writeFile(join(home.workspace, 'AGENTS.md'), 'Never delete rows.')
    const [wrong, right] = ['Flush it.', 'Bump it.'].map((body) => skillText('fix-cache', { body }))
    model.oneOff = ({ text }) => (text.includes('Мы так не делаем') ? right : text.includes('The cache is stale') ? wrong : 'SKIP: no')
    const [corrected, thanked, chat, failed] = await Promise.all([1, 2, 3, 4].map(() => dsh.createSession()))

    await corrected.prompt('The cache is stale', [{ ...bash('echo flushing'), text: 'I will flush it first.' }, ...toolSteps(2)])
    await outcomeOf(home, corrected.id)
    await corrected.prompt('Мы так не делаем', toolSteps(1))
    await corrected.prompt('And on every shard', ['Understood.'])
    await thanked.prompt('List the folder', toolSteps(1))
    await thanked.prompt('Great, thank you!', ['You are welcome.'])
    await chat.prompt('What is a monad?', ['A pattern.'])
    await chat.prompt('And a functor?', ['Another.'])
    await failed.prompt('Why is the suite red?', [...toolSteps(3).slice(0, 3), { status: 400 }])
    await failed.prompt('continue', ['It needs ci.env.'])

    await waitFor('two waiting episodes', () => listRequests(desk).length === 2)
    const [{ risks }] = await cliJson(home, ['list'])
    assert.match(risks.map(({ message }) => message).join(), /conversation went on.*Мы так не делаем → And on every shard/)
    await new Promise((resolve) => setTimeout(resolve, 25_000))
    await waitFor('both episodes to be judged', () => listRequests(desk).length === 0)

    assert.deepEqual(pendingIn(home).map(({ text }) => text), [right])
    assert.deepEqual(['Мы так не делаем', 'List the folder', 'monad', 'suite red'].map((text) => callsAbout(text).length), [1, 0, 0, 1])
    assert.match(callsAbout('Мы так не делаем')[0].text, /Flush it\.[^]*Never delete rows[^]*I will flush it first[^]*echo flushing[^]*не делаем[^]*every shard/)
    assert.match(callsAbout('suite red')[0].text, /suite red[^]*ended early[^]*continue[^]*ci\.env/)
  })

  onlyOn('0.2', () => it('tells the model the names of attached files', async () => {
    const session = await dsh.createSession()
    const data = readFileSync(projectPath('media/icon.png')).toString('base64')
    const content = [{ type: 'text', text: 'Match this design' }, { type: 'image', mediaType: 'image/png', name: 'checkout-mock.png', data }]
    model.scriptWithin('Match this design', toolSteps())
    await session.call('prompt', { mode: 'queue', content, requestId: randomUUID() })
    assert.match((await waitFor('the call', () => callsAbout('Match this design')[0])).text, /\[Attached: checkout-mock\.png\]/)
  }))

  it('does not store a purged turn again as the context of the next', async () => {
    model.queue(skillText('open-gate'))
    const session = await dsh.createSession()
    await session.prompt('Open the gate with orangejuice', toolSteps())
    await cliJson(home, ['purge', (await outcomeOf(home, session.id)).candidateId!, '--yes'])
    await session.prompt('Now count the files', toolSteps())
    await waitFor('the next call', () => callsAbout('Now count the files')[0])
    assert.doesNotMatch(callsAbout('Now count the files')[0].text, /orangejuice/)
  })

  it('passes the hint of /skill-desk draft to the model, with the turns that follow the work', async () => {
    const session = await dsh.createSession()
    await session.prompt('Rotate the logs', toolSteps(1))
    await session.prompt('Keep seven of them', ['I will.'])
    const hint = 'session-log retention, with its --keep and --json flags and the rm -rf warning'
    await session.command(`/skill-desk draft ${hint}`)
    const { text } = await waitFor('the call', () => callsAbout(hint)[0])
    assert.match(text, /Rotate the logs[^]*Keep seven/)
  })
})

describe('follow-ups that come after a pause', () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { quietMs: 200 } })
  const draftedSession = async (name: string) => {
    model.queue(skillText(name, { description: `About ${name}.`, body: `Run ${name}.` }))
    const session = await dsh.createSession()
    await session.prompt(`Do ${name}`, toolSteps())
    await outcomeOf(home, session.id)
    return session
  }
  const outcomeOfTurn = (sessionId: string, turn: number) =>
    waitFor(`the outcome of turn ${turn}`, () => listRequests(desk).length === 0 && readActivity(desk).find((line) => line.sessionId === sessionId && line.turn === turn && line.outcome !== 'waits-for-quiet')?.outcome)
  const risksOf = async (name: string) => (await cliJson(home, ['list'])).find((each) => each.name === name).risks.map(({ message }) => message).join()

  it('judges a second correction, but not the chat after it', async () => {
    const session = await draftedSession('ship-it')
    model.oneOff = () => 'SKIP: no'
    const outcomes = []
    for (const [index, prompt] of ['We deploy on Fridays only.', 'Sorry, Thursdays.', 'Tell me a joke'].entries()) {
      await session.prompt(prompt, ['Understood.'])
      outcomes.push(await outcomeOfTurn(session.id, index + 2))
    }
    assert.deepEqual([outcomes, await risksOf('ship-it')], [['model-skipped', 'model-skipped', 'too-few-calls'], ''])
  })

  it('keeps showing a correction whose call failed, until a later call has judged it', async () => {
    const session = await draftedSession('drop-db')
    model.oneOff = () => ({ status: 402 })
    await session.prompt('No, main is production.', ['Understood.'])
    assert.equal(await outcomeOfTurn(session.id, 2), 'draft-failed')
    assert.match(await risksOf('drop-db'), /does not take that into account: “No, main is production\.”/)
    model.oneOff = () => 'SKIP: no'
    await session.prompt('List the tables', toolSteps())
    await outcomeOfTurn(session.id, 3)
    assert.equal(await risksOf('drop-db'), '')
  })

  it('shows a correction whose own turn did not finish', async () => {
    const session = await draftedSession('wipe-cache')
    await session.prompt('Never wipe the shared one.', [{ status: 400 }])
    await session.prompt('thanks', [{ status: 400 }])
    await outcomeOfTurn(session.id, 3)
    assert.match(await risksOf('wipe-cache'), /^[^“]*“Never wipe the shared one\.”\.$/)
  })

  it('makes no call for a goodbye, or for small talk after a question', async () => {
    model.oneOff = () => 'SKIP: no'
    const session = await dsh.createSession()
    await session.prompt('List the folder', toolSteps(1))
    const outcomes = []
    for (const [index, prompt] of ['thanks, good night', 'What is in it?', 'tell me a joke'].entries()) {
      await session.prompt(prompt, ['Fine.'])
      outcomes.push(await outcomeOfTurn(session.id, index + 2))
    }
    assert.deepEqual(outcomes, ['too-few-calls', 'model-skipped', 'too-few-calls'])
  })
})

describe('an episode that is still waiting when DSH Web exits', () => {
  const { home, desk, model, dsh } = suiteWeb()

  it('is judged without waiting for the next DSH', async () => {
    model.queue(skillText('deploy-on-fridays'))
    const session = await dsh.createSession()
    await session.prompt('Deploy it', toolSteps(1))
    await session.prompt('We deploy on Fridays only', ['Understood.'])
    await waitFor('the waiting episode', () => listRequests(desk).length === 1)
    dsh.draftsAfterExit = true
    await dsh.stop()
    await waitFor('the candidate', () => pendingIn(home).length === 1 && listRequests(desk).length === 0)
    assert.equal(model.requestsOf('one-off').length, 1)
  })
})

describe('an episode in a headless run', () => {
  const model = suiteModel()

  it('is judged before the exit if the person asks for something to be remembered', async () => {
    const home = createHome()
    model.queue(`SHELF: project\n${skillText('project-rules')}`)
    await runHeadless({ home, model, prompt: 'From now on, put the ticket in each commit message.', steps: ['Understood.'] })
    assert.deepEqual(pendingIn(home).map(({ name, shelf }) => [name, shelf]), [['project-rules', 'project']])
  })

  it('is judged the first time that a skill’s own step fails behind a pipe, and not when another command does', async () => {
    const home = createHome()
    const command = 'node scripts/check-locales.js 2>&1 | grep Error'
    writeSkill(home.userRoot, 'check-locales', { body: 'Run `node scripts/check-locales.js`.' })
    const callsAfter = async (line: string) => {
      model.reset()
      await runHeadless({ home, model, prompt: 'Is it ready?', steps: [load('check-locales'), bash(line)] })
      return model.requestsOf('one-off').length
    }
    assert.deepEqual([await callsAfter('node other.js 2>&1 | grep Error'), await callsAfter(command), await callsAfter(command)], [0, 1, 0])
  })
})
