import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { previewCatalog } from '../../core/features/offering/catalog/preview.ts'
import { sessionRoot } from '../../core/library/skills/roots.ts'
import { saveOptions } from '../../core/library/options/saved-options.ts'
import type { ModelRequest } from '../support/dsh/model-request.ts'
import { otherPlugin } from '../support/dsh/launch.ts'
import { suiteWeb } from '../support/dsh/suite.ts'
import type { WebSession } from '../support/dsh/web.ts'
import { writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const OURS = ['skill', 'skill_load', 'skill_search']
/** `minimal` has no `skill` tool of its own. */
const toolsIn = (preset: string) => OURS.slice(preset === 'minimal' ? 1 : 0)
const skillTools = ({ toolNames }: ModelRequest) => toolNames.filter((name) => name.includes('skill')).sort()
const catalogs = ({ messages }: ModelRequest) => messages.map(({ text }) => text).filter((text) => /A skill holds instructions|<available_skills>/.test(text))

describe('search and load in DSH Web', () => {
  const { home, desk, dsh } = suiteWeb({ config: { enabled: false } })
  let turns = 0
  const ask = async (session: WebSession, text = 'Hello') => (await session.prompt(`${text} (${turns++})`))[0]
  /** DSH and the plugin hear of a change on disk a moment later. */
  const askUntil = (session: WebSession, text: string, isDone: (request: ModelRequest) => boolean) =>
    waitFor(`a request after "${text}"`, async () => {
      const request = await ask(session, text)
      return isDone(request) && request
    })

  before(() => writeSkill(home.userRoot, 'rotate-logs', { description: 'Compress old log files.' }))

  for (const preset of ['standard', 'cordis', 'minimal']) {
    it(`lists and loads skills in the ${preset} preset`, async () => {
      const session = await dsh.createSession({ preset })
      const [first, second] = await session.prompt(`Load in ${preset}`, [{ tool: 'skill_load', args: { name: 'rotate-logs' } }, 'Done.'])
      assert.deepEqual(skillTools(first), toolsIn(preset))
      assert.match(catalogs(first).join(), /`rotate-logs`/)
      assert.match(second.toolResults[0], /Steps of rotate-logs/)
    })
  }

  it('offers the tools inside run_code in the ptc preset', async () => {
    const code = 'return await tools.skill_load({ name: "logs" })'
    const session = await dsh.createSession({ preset: 'ptc' })
    const [, second] = await session.prompt('Load by code', [{ tool: 'run_code', args: { code, description: 'Load' } }, 'Done.'])
    assert.match(second.toolResults[0], /Steps of rotate-logs/)
  })

  for (const [from, to] of [['minimal', 'standard'], ['standard', 'minimal']]) {
    it(`follows a switch from ${from} to ${to}`, async () => {
      const session = await dsh.createSession({ preset: from })
      await session.selectPreset(to)
      assert.deepEqual(skillTools(await ask(session)), toolsIn(to))
    })
  }

  it('sends what the preview shows', async () => {
    const request = await ask(await dsh.createSession())
    const preview = await previewCatalog(desk, { cwd: home.workspace })
    assert.deepEqual(catalogs(request), [preview.text])
    const sent = request.body.tools!.map((tool) => tool.function)
    for (const tool of JSON.parse(preview.toolsText)) assert.deepEqual(sent.find(({ name }) => name === tool.name), tool)
  })

  it('sends the catalog once, through a resume too, and again after compaction or a change', async () => {
    const session = await dsh.createSession()
    await session.prompt('Talk at length', ['words '.repeat(3000)])
    await dsh.restart()
    assert.equal(catalogs(await ask(session)).length, 1)
    assert.equal((await session.command('/compact')).kind, 'success')
    assert.equal(catalogs(await ask(session)).length, 1)
    const path = writeSkill(home.userRoot, 'just-accepted')
    assert.match(catalogs(await ask(session))[1], /`just-accepted`/)
    rmSync(dirname(path), { recursive: true })
    await askUntil(session, 'Hello', (request) => !catalogs(request).at(-1)!.includes('just-accepted'))
  })

  it("takes the editor's options without a restart", async () => {
    const session = await dsh.createSession()
    await saveOptions(desk, 'editor', { searchToolName: 'find_skill' })
    await askUntil(session, 'Hello', (request) => skillTools(request).join() === 'find_skill,skill,skill_load')
    await saveOptions(desk, 'editor', {})
    await askUntil(session, 'Hello', (request) => skillTools(request).join() === OURS.join())
  })

  describe('with a large library', () => {
    before(async () => {
      for (let n = 0; n < 250; n++) writeSkill(home.userRoot, `chore-${n}`)
      await dsh.restart({ patches: [otherPlugin()] })
    })

    it("gives each turn its own matches, and the session's skills once", async () => {
      const [session, other] = [await dsh.createSession(), await dsh.createSession()]
      writeSkill(sessionRoot(desk, session.id).path, 'kept-here')
      assert.deepEqual(catalogs(await ask(session, 'Good morning')).at(-1)!.match(/(?<=- `)[a-z]+-[a-z]+/g), ['kept-here'])
      assert.deepEqual(catalogs(await ask(session, 'Compress logs')).at(-1)!.match(/(?<=- `)[a-z]+-[a-z]+/g), ['rotate-logs'])
      assert.doesNotMatch((await ask(other, 'Use kept-here')).text, /`kept-here`/)
    })

    it("matches other providers' skills, and follows an edit", async () => {
      const session = await dsh.createSession()
      await askUntil(session, 'Feed the axolotl', (request) => catalogs(request).at(-1)!.includes('`remote-guide`'))
      writeSkill(home.userRoot, 'chore-7', { body: 'Groom the okapi.' })
      await askUntil(session, 'Groom the okapi', (request) => catalogs(request).at(-1)!.includes('`chore-7`'))
    })

    it('gives the stock tool back when it is unloaded', async () => {
      const session = await dsh.createSession()
      assert.deepEqual(skillTools(await ask(session)), OURS)
      await session.command('/unload')
      assert.deepEqual(skillTools(await ask(session)), ['skill'])
    })
  })
})
