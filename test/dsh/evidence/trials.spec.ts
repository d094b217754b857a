import assert from 'node:assert/strict'
import { appendFileSync, chmodSync, existsSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listPending } from '../../../core/library/candidate.ts'
import { listFolder } from '../../../core/store/files.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk, propose, read, updateOf } from '../../support/desk.ts'
import { runHeadless } from '../../support/dsh/headless.ts'
import { scriptedEnv } from '../../support/dsh/launch.ts'
import { bash } from '../../support/dsh/model.ts'
import { suiteModel } from '../../support/dsh/suite.ts'
import { followsSkill, trialEnv, writeTestedSkill } from '../../support/dsh/trials.ts'
import { writeFile } from '../../support/home.ts'

describe('a trial', function () {
  this.timeout(300_000)
  const { home, desk } = createDesk()
  const model = suiteModel()
  const test = async (...args: string[]) => {
    const { code, stdout, stderr } = await runCli(home, ['test', ...args, '--yes', '--json'], { env: trialEnv(home, model) })
    assert.equal(stderr, '')
    return { code, ...JSON.parse(stdout) }
  }
  const caseFor = (prompt: string) => [{ id: 1, prompt, verify: 'grep -q right out.txt' }]

  it('finds that a skill helps, also through a link and with a script, and keeps the result until it is edited', async () => {
    const path = writeTestedSkill(join(home.dir, 'elsewhere'), 'helpful', 'Run: `<skill>/scripts/make.sh`', caseFor('Make the report'))
    chmodSync(writeFile(join(dirname(path), 'scripts/make.sh'), '#!/bin/sh\necho right > out.txt\n'), 0o755)
    writeFile(join(home.userRoot, '.keep'), '')
    symlinkSync(dirname(path), join(home.userRoot, 'helpful'))
    model.script('Make the report', followsSkill('helpful', 'echo wrong > out.txt'))
    const { code, verdict, tested, baseline } = await test('helpful')
    assert.deepEqual([code, verdict, tested.passes, tested.loads, baseline.passes, baseline.finished], [0, 'better', 3, 3, 0, 3])
    assert.deepEqual([tested.steps, tested.tokens, baseline.tokens], [1, 330, 220])
    assert.match((await runCli(home, ['trial', 'helpful', '1', '2'])).stdout, /With the skill: passed[^]*make\.sh[^]*Without it: failed[^]*echo wrong/)
    assert.equal((await cliJson(home, ['trial', 'helpful'])).isStale, false)
    appendFileSync(path, 'More.\n')
    assert.equal((await cliJson(home, ['trial', 'helpful'])).isStale, true)
  })

  it('is unclear about a skill that does nothing', async () => {
    writeTestedSkill(home.userRoot, 'idle', 'Be careful.', caseFor('Make the list'))
    model.script('Make the list', followsSkill('idle', 'echo right > out.txt'))
    const { code, verdict, tested, baseline } = await test('idle')
    assert.deepEqual([code, verdict, tested.passes, baseline.passes], [0, 'unclear', 3, 3])
  })

  it('finds that an update harms, exits 1, and shows that in the queue', async () => {
    const path = writeTestedSkill(home.userRoot, 'sound', 'Run: `echo right > out.txt`', caseFor('Make the table'))
    const { id } = await propose(home, updateOf(path, read(path).replace('echo right', 'echo wrong')))
    model.script('Make the table', followsSkill('sound', 'false'))
    const { code, verdict, against } = await test(id)
    assert.deepEqual([code, verdict, against], [1, 'worse', ['sound']])
    assert.match((await runCli(home, ['list'])).stdout, /Trial: Worse\..* 0 of 3 runs passed with the new version, and 3 of 3 with the old/)
    await cliJson(home, ['purge', id, '--yes'])
    assert.equal((await runCli(home, ['trial', 'sound'])).code, 1)
  })

  it('has assertions judged by a grader that sees the files, and not the side', async () => {
    const cases = [{ prompt: '--sum the sales', files: ['evals/files/sales.csv'], assertions: ['The total is 3', 'It is polite'] }]
    const path = writeTestedSkill(home.userRoot, 'sum-sales', 'SECRET-STEPS Run: `ls <skill> >/dev/null && cat sales.csv > sum-sales.txt`', cases)
    writeFile(join(dirname(path), 'evals/files/sales.csv'), 'three apples')
    model.script('--sum the sales', [...followsSkill('sum-sales', 'true').slice(0, 2), 'Following the sum-sales skill, I summed them.'])
    model.reset()
    model.oneOff = ({ text }) => `Here you go:\n**1. ${text.includes('three apples') ? 'PASS' : 'FAIL'}**: the file\n2. PASS - yes`
    const { tested, baseline } = await test('sum-sales', '--runs', '1')
    assert.deepEqual([tested.checksPassed, baseline.checksPassed, baseline.checks], [2, 1, 2])
    assert.equal(model.requestsOf('one-off').length, 2)
    for (const { text } of model.requestsOf('one-off')) assert.doesNotMatch(text, /skill|SECRET-STEPS/)
    assert.ok(model.requestsOf('one-off').some(({ text }) => /> sum-sales\.txt[^]*path="sum-sales\.txt"/.test(text)))
    for (const { text } of model.requestsOf('agent')) assert.doesNotMatch(text, /The total is 3/)
  })

  it('runs a project’s skill by its own path and with its packages, against having none, if a candidate only changes its cases', async () => {
    const path = writeTestedSkill(home.projectRoot, 'local', 'Run: `node .dsh/skills/local/make.cjs > out.txt`', [])
    for (const [file, text] of Object.entries({ 'make.cjs': 'console.log(require("word"))', 'node_modules/word/index.js': 'module.exports = "right"', 'evals/check.sh': 'grep -q right out.txt' }))
      writeFile(join(dirname(path), file), text)
    const evals = [{ prompt: 'Make the page', verify: 'sh "$SKILL_EVALS/check.sh"' }, { prompt: 'Lost', files: ['gone.csv'], verify: 'true' }]
    const update = updateOf(path, read(path))
    update.skills[0].resources = [{ path: 'evals/evals.json', content: JSON.stringify({ evals }) }]
    const { id } = await propose(home, update)
    model.script('Make the page', followsSkill('local', 'cat .dsh/skills/local/SKILL.md > out.txt'))
    const { against, tested, baseline, casesLeftOut } = await test(id, '--runs', '1')
    assert.deepEqual([against, tested.passes, baseline.passes, casesLeftOut], [[], 1, 0, 1])
    await cliJson(home, ['accept', id])
    model.script('Make the page', [{ status: 401 }])
    assert.equal((await test('local', '--runs', '1')).code, 1)
    assert.equal((await cliJson(home, ['trial', 'local'])).tested.passes, 1)
  })

  it('gives an injected skill to the model unasked', async () => {
    writeTestedSkill(home.userRoot, 'house-style', 'Always write HOUSE-WORD.', caseFor('Make the note'))
    await cliJson(home, ['inject', 'add', 'house-style'])
    model.script('Make the note', [({ text }) => bash(`echo ${text.includes('HOUSE-WORD') ? 'right' : 'wrong'} > out.txt`)])
    const { tested, baseline } = await test('house-style', '--runs', '1')
    assert.deepEqual([tested.passes, tested.loads, baseline.passes], [1, 1, 0])
  })

  it('counts a run that fails, loops or is too slow as neither a pass nor a fail', async () => {
    writeTestedSkill(home.userRoot, 'troubled', 'Try.', ['Fail', 'Loop', 'Hang'].map((prompt) => ({ id: prompt, prompt, verify: 'true' })))
    model.script('Fail', [{ status: 400, text: 'No such model' }])
    model.script('Loop', Array.from({ length: 9 }, (_, step) => bash(`echo ${step}`)))
    model.script('Hang', [{ delayMs: 200_000 }])
    const { code, verdict, tested, runs } = await test('troubled', '--runs', '1', '--steps', '2', '--seconds', '12')
    assert.deepEqual([code, verdict, tested.finished, tested.unfinished], [1, 'unclear', 0, 3])
    assert.match(runs.filter(({ side }) => side === 'tested').map(({ unfinished }) => unfinished).join('\n'), /No such model[^]*limit of 2 steps[^]*limit of 12 seconds/)
  })

  describe('of triggers', () => {
    const wanted = ['Ship it', 'Send it to staging']
    const unwanted = ['Read the notes', 'Count the files']
    before(() => {
      const cases = [...wanted, ...unwanted].map((prompt) => ({ prompt, should_trigger: wanted.includes(prompt) }))
      writeTestedSkill(home.userRoot, 'deploy', 'Deploy.', cases, 'Does things.')
      const loadsIfClear = ({ text }) => (text.includes('Deploys the app') ? { tool: 'skill', args: { name: 'deploy' } } : 'I cannot.')
      for (const prompt of wanted) model.script(prompt, [loadsIfClear])
      for (const prompt of unwanted) model.script(prompt, [bash(`touch ${home.dir}/ran`)])
    })

    it('asks the model once for each case, and runs no other tool', async () => {
      model.reset()
      const { tested } = await test('deploy', '--triggers', '--runs', '1')
      assert.deepEqual([tested.passes, tested.finished, model.requests.length, existsSync(join(home.dir, 'ran'))], [2, 4, 4, false])
    })

    it('does not call a description better that fires on everything', async () => {
      const cases = ['Go 1', 'Go 2', 'Go 3', 'Go 4', 'Go 5', 'Stay'].map((prompt) => ({ prompt, should_trigger: prompt !== 'Stay' }))
      writeTestedSkill(home.userRoot, 'eager', 'Go.', cases)
      for (const { prompt } of cases) model.script(prompt, [{ tool: 'skill', args: { name: 'eager' } }])
      const { verdict, tested } = await test('eager', '--triggers', '--runs', '1')
      assert.deepEqual([verdict, tested.passes], ['unclear', 5])
    })

    it('tunes the description on some cases, reports on the others, and files a candidate', async () => {
      model.reset()
      model.oneOff = 'DESCRIPTION: "Deploys the app: use it to ship."'
      const { improved } = await cliJson(home, ['tune', 'deploy', '--runs', '1', '--yes'], { env: trialEnv(home, model) })
      assert.deepEqual(improved.heldOut, [{ right: 1, runs: 2 }, { right: 2, runs: 2 }])
      assert.equal([...wanted, ...unwanted].filter((prompt) => model.requestsOf('one-off')[0].text.includes(prompt)).length, 2)
      assert.match((await cliJson(home, ['diff', improved.candidateId])).diff, /\+description: .*Deploys the app: use it to ship/)
      assert.match(read(join(home.userRoot, 'deploy/SKILL.md')), /Does things/)
    })
  })

  it('leaves no session, use, draft or folder, and finds the DSH that last ran the plugin', async () => {
    assert.deepEqual([listFolder(join(home.dshHome, 'sessions')), listFolder(join(home.stateDir, 'uses')), listFolder(join(home.stateDir, 'trial-runs'))], [[], [], []])
    assert.deepEqual(listPending(desk).map(({ name }) => name), [])
    const env = { ...scriptedEnv(model), PATH: '/usr/bin:/bin' }
    assert.match((await runCli(home, ['test', 'idle', '--yes'], { env })).stderr, /no “dsh” on PATH/)
    await runHeadless({ home, model, prompt: 'Hello' })
    assert.equal((await cliJson(home, ['test', 'idle', '--runs', '1', '--yes'], { env })).tested.passes, 1)
  })
})
