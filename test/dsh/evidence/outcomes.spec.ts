import assert from 'node:assert/strict'
import { appendFileSync } from 'node:fs'
import { listRequests } from '../../../core/library/activity/requests.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { bash, load } from '../../support/dsh/model.ts'
import { suiteWeb } from '../../support/dsh/suite.ts'
import { skillText, writeSkill } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { filesWith, pendingIn } from '../drafting/rig.ts'

describe('the outcomes of a skill’s uses', () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { quietMs: 300, maxProposalsPerDay: 50 } })
  const statsOf = (name: string, outcomes: number) =>
    waitFor(`${outcomes} outcomes of ${name}`, async () => {
      const row = (await cliJson(home, ['stats'])).find((each) => each.name === name)
      return row.versions.flatMap(({ uses }) => uses).length === outcomes && listRequests(desk).length === 0 && row
    })
  let broken: string
  before(() => {
    broken = writeSkill(home.userRoot, 'check-words', { body: 'Run `node scripts/check.js locales`.' })
    writeSkill(home.userRoot, 'say-hello', { body: 'Run `echo hello | cat`, then `ls -a`.' })
    writeSkill(home.userRoot, 'pin-zone', { body: 'Pin the time zone.' })
  })

  it('make a skill suspect whose own step keeps failing, but not one that was loaded beside it, and no compose follows', async () => {
    for (const prompt of ['Is it ready?', 'Check it all', 'Last checks'])
      await (await dsh.createSession()).prompt(prompt, [load('say-hello'), load('check-words'), bash('ls -a'), bash('node scripts/check.js locales'), 'It is missing.'])
    const [failing, bystander] = [await statsOf('check-words', 3), await statsOf('say-hello', 3)]
    assert.deepEqual([failing.uses, failing.failed, failing.suspect, bystander.failed, bystander.suspect], [3, 3, true, 0, false])
    const [{ ending, steps, tokens }] = failing.versions[0].uses
    assert.deepEqual([ending, steps, tokens], ['completed', 2, 550])
    assert.equal(model.requestsOf('one-off').some(({ system }) => system.includes('uses the skills that you are shown together')), false)
    assert.match((await runCli(home, ['stats', 'check-words', '2'])).stdout, /Check it all[^]*Cannot find module/)
  })

  it('give Repair the failing turns, and start afresh with the next version', async () => {
    model.queue(skillText('check-words', { body: 'Compare the files by eye.' }))
    await cliJson(home, ['repair', 'check-words'])
    const [{ id, kind, evidence }] = await waitFor('the repair', () => pendingIn(home).length > 0 && pendingIn(home))
    assert.deepEqual([kind, evidence.length], ['update', 3])
    assert.match(model.requestsOf('one-off').at(-1)!.text, /This failed: node scripts\/check\.js[^]*Is it ready[^]*Cannot find module/)
    await cliJson(home, ['accept', id])
    const repaired = await statsOf('check-words', 3)
    assert.deepEqual([repaired.suspect, repaired.versions[0].number, repaired.versions[0].isCurrent], [false, 1, false])
    await cliJson(home, ['undo'])
    assert.equal((await statsOf('check-words', 3)).suspect, true)
  })

  it('stay as they are when cases are written for the skill', async () => {
    await cliJson(home, ['reject', pendingIn(home)[0].id])
    model.queue('EDIT: check-words\n=== evals/evals.json ===\n{"evals": [', 'EDIT: check-words\n=== evals/evals.json ===\n{"evals": [{"prompt": "Check", "verify": "true"}]}')
    await cliJson(home, ['write-cases', 'check-words'])
    await cliJson(home, ['accept', await waitFor('the cases', () => pendingIn(home)[0]?.id)])
    assert.match((await runCli(home, ['test', 'check-words'])).stdout, /\| Check/)
    assert.equal((await statsOf('check-words', 3)).suspect, true)
    appendFileSync(broken, 'Edited by hand.\n')
    assert.equal((await statsOf('check-words', 3)).suspect, false)
  })

  it('include the corrections that the drafter sees, until Purge', async () => {
    model.oneOff = ({ text }) => (text.includes('Мы так не делаем') && text.includes('Pin the time zone') ? 'CORRECTED: pin-zone - Pinning hides the bug.\nSKIP: no' : 'SKIP: no')
    for (const count of [1, 2]) {
      const session = await dsh.createSession()
      await session.prompt(`Fix flaky test ${count}`, [load('pin-zone'), bash('true'), bash('true 1'), bash('true 2'), 'Pinned.'])
      await session.prompt('Мы так не делаем', ['Reverted.'])
      await waitFor('the correction', async () => (await statsOf('pin-zone', count)).corrected === count)
    }
    assert.match((await statsOf('pin-zone', 2)).why, /2 of its last 2 uses went badly\. You corrected it\. Pinning hides the bug\. This is a sign, not a proof/)
    await cliJson(home, ['purge', 'pin-zone', '--yes'])
    assert.deepEqual(filesWith(home, 'Pinning hides'), [])
  })
})
