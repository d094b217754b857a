import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readActivity } from '../../core/activity/activity.ts'
import { readUses } from '../../core/activity/uses.ts'
import { markSkill, readRecord } from '../../core/library/records.ts'
import { changeSelection } from '../../core/selection/change-selection.ts'
import { readTextBeforeAgent, revertAgentWrite } from '../../core/upkeep/agent-writes.ts'
import { createDesk, read, snapshot } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { toolSteps } from '../support/dsh/model.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'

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

  it('marks the skills that the agent writes or edits as unreviewed, and no other file', async () => {
    const { home, desk } = createDesk()
    const edited = writeSkill(home.projectRoot, 'edited', { body: 'Old step.' })
    const untouched = writeSkill(home.projectRoot, 'untouched')
    const created = join(home.projectRoot, 'created/SKILL.md')
    const original = read(edited)
    await runHeadless({ home, model, prompt: 'Write skills', config: { enabled: false }, steps: [
      { tool: 'write', args: { file_path: '.dsh/skills/created/SKILL.md', content: skillText('created') } },
      { tool: 'write', args: { file_path: '.dsh/skills/created/notes.md', content: 'Notes.' } },
      { tool: 'read', args: { file_path: edited } },
      { tool: 'edit', args: { file_path: edited, old_string: 'Old', new_string: 'New' } },
      { tool: 'edit', args: { file_path: edited, old_string: 'New', new_string: 'Newer' } },
      { tool: 'read', args: { file_path: untouched } },
      { tool: 'edit', args: { file_path: untouched, old_string: 'Not there', new_string: 'x' } },
    ] })
    const writes = readActivity(desk).filter(({ outcome }) => outcome === 'agent-write' || outcome === 'fault')
    assert.deepEqual(writes.map(({ skills }) => skills), [['created'], ['edited'], ['edited']])
    assert.equal(readRecord(desk, untouched).unreviewedSince, undefined)
    assert.deepEqual([readTextBeforeAgent(desk, created), readTextBeforeAgent(desk, edited)], [undefined, original])
    await revertAgentWrite(desk, created)
    await revertAgentWrite(desk, edited)
    assert.deepEqual([existsSync(created), read(edited)], [false, original])
  })

  it('also notices a write from inside run_code, and by the editor tool of the minimal preset', async () => {
    const { home, desk } = createDesk()
    const [inCode, inMinimal] = [join(home.projectRoot, 'in-code/SKILL.md'), join(home.projectRoot, 'in-minimal.md')]
    const dsh = await WebDsh.start({ home, model, config: { enabled: false } })
    try {
      const code = `await tools.write(${JSON.stringify({ file_path: inCode, content: skillText('in-code') })})`
      await (await dsh.createSession({ preset: 'code' })).prompt('Write in code', [{ tool: 'run_code', args: { code, description: 'Write' } }])
      const args = { command: 'create', path: inMinimal, file_text: skillText('in-minimal') }
      await (await dsh.createSession({ preset: 'minimal' })).prompt('Write in minimal', [{ tool: 'str_replace_editor', args }])
    } finally {
      await dsh.stop()
    }
    assert.deepEqual([inCode, inMinimal].map((path) => readRecord(desk, path).unreviewedSince !== undefined), [true, true])
  })
})
