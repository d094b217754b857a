import assert from 'node:assert/strict'
import { appendFileSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { markSkill } from '../../core/library/skills/records.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { toolCode } from '../fixtures/tool-code.ts'
import { runCli } from '../support/cli.ts'
import { createDesk } from '../support/desk.ts'
import { OLD_HOST } from '../support/dsh/hosts.ts'
import { pluginPatch } from '../support/dsh/launch.ts'
import { load } from '../support/dsh/model.ts'
import { onlyOn, suiteModel } from '../support/dsh/suite.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { RELEASED_MESSAGES } from '../fixtures/released-messages.ts'

onlyOn('0.2', () => describe('a session of DSH 0.1, after the upgrade to 0.2', () => {
  const model = suiteModel()
  let home, desk, dsh: WebDsh
  beforeEach(() => {
    ({ home, desk } = createDesk())
    model.reset()
  })
  afterEach(() => dsh.stop())
  const count = (text: string, part: string) => text.split(part).length - 1
  const logOf = ({ id }) => globSync(join(home.dshHome, 'sessions/*', id, 'session.jsonl.zstd'))[0]!

  for (const mount of ['file', 'none'] as const) {
    it(`opens with every kind of message that we sent it, ${mount === 'file' ? 'and is told nothing twice' : 'with us removed'}`, async () => {
      await changeSelection(desk, { mode: 'start-only', add: [{ path: writeSkill(home.userRoot, 'house-style') }] })
      await markSkill(desk, writeSkill(home.userRoot, 'letterhead', { description: 'Print on the embossed letterhead.' }), { loadWhenRelevant: true })
      writeFile(join(dirname(writeSkill(home.userRoot, 'unapproved')), 'plugin.js'), toolCode('unapproved'))
      model.queue('{"load": [{"id": "s1", "reason": "It fits."}]}')
      dsh = await WebDsh.start({ home, model, host: OLD_HOST })
      const session = await dsh.createSession()
      await session.prompt('Print on the embossed letterhead', [load('unapproved')])
      await dsh.restart({ host: undefined, mount })
      await changeSelection(desk, { mode: 'each-prompt' })
      const [{ text }] = await session.prompt('Are you still there?')
      const parts = ['Steps of house-style', 'Steps of letterhead', 'A skill holds instructions', 'are not available']
      assert.deepEqual(parts.map((part) => count(text, part)), [1, 1, 1, 1])
      assert.match((await runCli(home, ['doctor'])).stdout, /No session needs repair/)
    })
  }

  describe('that release 0.1.0 wrote to', () => {
    const released = () => ({ home, model, host: OLD_HOST, mount: 'none' as const, patches: [pluginPatch('released', RELEASED_MESSAGES)] })

    it('is refused, named by Doctor, and opens once it is mended, with its original kept', async () => {
      dsh = await WebDsh.start(released())
      const [session, torn] = [await dsh.createSession(), await dsh.createSession()]
      for (const each of [session, torn]) await each.prompt('Mind "kind":"skill-desk-catalog" and 周报', ['Long. '.repeat(50_000)])
      await dsh.restart({ host: undefined, mount: 'file', patches: [] })
      appendFileSync(logOf(torn), readFileSync(logOf(torn)).subarray(0, 20))
      const original = readFileSync(logOf(session))
      await assert.rejects(session.prompt('Too early'), /unclassified message source|cannot safely/)
      assert.match((await runCli(home, ['doctor'])).stdout, /DSH 0\.2 cannot open 2 sessions[^]*doctor --fix/)

      assert.match((await runCli(home, ['doctor', '--fix'])).stdout, /Sessions repaired: 2\./)
      assert.deepEqual(readFileSync(`${logOf(session)}.before-skill-desk-fix`), original)
      assert.match((await runCli(home, ['doctor', '--fix'])).stdout, /No session needs repair/)
      for (const each of [session, torn]) {
        const [{ text }] = await each.prompt('Are you still there?')
        assert.deepEqual([count(text, 'Sent by release 0.1.0'), count(text, 'Mind "kind":"skill-desk-catalog" and 周报')], [4, 1])
      }
    })

    it('is left alone while it is live, and still opens on 0.1 once it is mended', async () => {
      dsh = await WebDsh.start({ ...released(), mount: 'file' })
      const session = await dsh.createSession()
      await session.prompt('Hello')
      await session.prompt('Hello again')
      assert.match((await runCli(home, ['doctor', '--fix'])).stdout, /a running DSH has them open: 1\./)
      await dsh.stop()
      assert.match((await runCli(home, ['doctor', '--fix'])).stdout, /Sessions repaired: 1\./)
      await dsh.restart({ patches: [] })
      assert.equal(count((await session.prompt('Are you still there?'))[0]!.text, 'Sent by release 0.1.0'), 8)
    })
  })
}))
