import assert from 'node:assert/strict'
import { join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { readUses } from '../../core/library/activity/uses.ts'
import { markSkill, readRecord } from '../../core/library/skills/records.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { createDesk, snapshot } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { toolSteps } from '../support/dsh/model.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { writeFile, writeSkill } from '../support/home.ts'

const RECIPE = '---\nname: greet\ndescription: Greet a customer.\nmetadata:\n  inputs:\n    - name: customer\n---\nGreet them.\n'

describe('what the plugin records of a turn', () => {
  const model = suiteModel()

  for (const [tool, config] of [['skill_load', {}], ['skill', { replaceTools: [] }]] as const) {
    it(`counts each skill once, with how it came, where the model loads by ${tool}`, async () => {
      const { home, desk } = createDesk()
      const paths = ['chosen', 'named', 'fetched'].map((name) => writeSkill(home.userRoot, name))
      await changeSelection(desk, { add: [{ path: paths[0]! }] })
      const prompt = 'Use /named and not /missing or a/fetched'
      const steps = [{ tool, args: { name: 'fetched' } }, { tool, args: { name: 'fetched' } }, { tool, args: { name: 'missing' } }]
      await runHeadless({ home, model, prompt, steps, config: { ...config, enabled: false } })
      const ids = paths.map((path) => readRecord(desk, path).id)
      assert.deepEqual((await readUses(desk)).map(({ skillId, how, turn }) => [skillId, how, turn]), [
        [ids[1], 'invoked', 1], [ids[0], 'injected', 1], [ids[2], 'loaded', 1],
      ])
      assert.deepEqual(readActivity(desk).filter(({ skills }) => skills).map(({ outcome, skills, turn }) => [outcome, skills, turn]), [
        ['invoked', ['named'], 1], ['injected', ['chosen'], 1], ['loaded', ['fetched'], 1],
      ])
    })
  }

  for (const [title, prompt, later] of [
    ['from the form', '/greet with these inputs:\n<recipe-inputs>\ncustomer: "Quokka Holdings"\n</recipe-inputs>', 'Mail Quokka Holdings'],
    ['typed by hand', 'Quokka Holdings /greet', 'Mail the customer'],
  ] as const) {
    it(`keeps a recipe’s inputs ${title} out of every file, also where the picker repeats them after a restart`, async () => {
      const { home, desk } = createDesk()
      writeFile(join(home.userRoot, 'greet/SKILL.md'), RECIPE)
      await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'chosen') }] })
      await markSkill(desk, writeSkill(home.userRoot, 'mail', { description: 'Mail the customer holdings.' }), { loadWhenRelevant: true })
      model.reset()
      model.title = 'Greeting Quokka Holdings'
      model.queue('{"load": [{"id": "s1", "reason": "Quokka Holdings needs mail."}]}')
      const dsh = await WebDsh.start({ home, model, config: { enabled: false } })
      try {
        const session = await dsh.createSession()
        await session.prompt(prompt, toolSteps(1))
        assert.deepEqual(model.requestsOf('one-off'), [])
        await dsh.restart()
        await session.prompt(later)
      } finally {
        await dsh.stop()
      }
      assert.deepEqual((await readUses(desk)).map(({ how }) => how), ['invoked', 'injected', 'picked', 'injected'])
      assert.deepEqual(Object.entries(snapshot(home.stateDir)).filter(([, text]) => /quokka/i.test(text)), [])
    })
  }
})
