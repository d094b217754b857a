import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { NEW_SKILL_TURN, type SampleTurn, UPDATE_TURN, writeSamples } from '../support/demo/samples.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { codeLens, openSideBar, quickPickRow, runCommand, statusItem, toast, treeItem } from '../support/editor/workbench.ts'
import { createHome, type TestHome } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const NAME = 'csv-group-totals'
const DESCRIPTION = 'Total a numeric column of a CSV file by group.'
const BODY = NEW_SKILL_TURN.draft.split('---\n')[2]!.trim()
const NEW_STEP = 'A `!` before the colon marks one'

// Each step builds on the one before.
describe('the review loop, on the packaged extension and real DSH Web', () => {
  let home: TestHome
  let model: ScriptedModel
  let editor: Editor
  let page: Page
  let dsh: WebDsh

  const skillFile = (name: string) => join(home.userRoot, name, 'SKILL.md')
  const agentHasSeen = (text: string) => model.requestsOf('agent').some((request) => request.text.includes(text))
  const diffEditor = () => page.locator('.monaco-diff-editor')
  const acceptLens = () => codeLens(page, /^\s*Accept\s*$/).first()

  async function doTask({ prompt, steps, draft }: SampleTurn): Promise<void> {
    model.queue(draft)
    await (await dsh.createSession()).prompt(prompt, steps)
  }

  async function loadInNewSession(name: string) {
    const requests = await (await dsh.createSession()).prompt('Sum the orders per region.', [{ tool: 'skill_load', args: { name } }])
    return { offered: requests[0]!.text, loaded: requests.at(-1)!.toolResults.join('\n') }
  }

  before(async () => {
    home = createHome()
    writeSamples(home)
    model = await ScriptedModel.start()
    editor = await startEditor({ home })
    page = editor.page
    await statusItem(page).waitFor()
    await openSideBar(page)
  })

  after(async () => {
    await dsh?.stop()
    await editor?.stop()
    model.stop()
  })

  it('connects DSH in one step', async () => {
    await runCommand(page, 'Skill Desk: Connect to DSH')
    await toast(page, 'Connected.').waitFor()
    dsh = await WebDsh.start({ home, model, mount: 'none' })
    assert.equal((await (await dsh.createSession()).command('/skill-desk list')).kind, 'success')
  })

  it('shows a candidate once DSH has finished a task', async () => {
    await doTask(NEW_SKILL_TURN)
    await treeItem(page, NAME).waitFor()
    await statusItem(page).getByText('1 pending').waitFor()
  })

  it("keeps the candidate's text out of every agent request", async () => {
    await loadInNewSession(NAME)
    await (await dsh.createSession()).prompt(`/${NAME} Sum the orders.`, [{ tool: 'skill_search', args: { query: 'csv totals' } }])
    for (const line of [DESCRIPTION, ...BODY.split('\n').filter(Boolean)]) assert.ok(!agentHasSeen(line), line)
    assert.ok(!existsSync(skillFile(NAME)))
  })

  it('opens the diff on a click, and accepts on a click of the code lens', async () => {
    await treeItem(page, NAME).click()
    await diffEditor().getByText('Say which rows were left out').waitFor()
    await acceptLens().click()
    await toast(page, NAME).getByRole('button', { name: 'Undo' }).waitFor()
    assert.equal(readFileSync(skillFile(NAME), 'utf8'), NEW_SKILL_TURN.draft)
    await statusItem(page).getByText('0 pending').waitFor()
  })

  it('gives the next session the skill', async () => {
    const { offered, loaded } = await loadInNewSession(NAME)
    assert.ok(offered.includes(DESCRIPTION))
    assert.ok(loaded.includes(BODY))
  })

  it('does the same for an update, and the agent has the old text until then', async () => {
    await doTask(UPDATE_TURN)
    await treeItem(page, /release-notes.*update/i).click()
    await diffEditor().getByText('Put breaking changes first').waitFor()
    assert.match((await loadInNewSession('release-notes')).loaded, /Group the rest/)
    assert.ok(!agentHasSeen(NEW_STEP))

    await acceptLens().click()
    await waitFor('the update on disk', () => readFileSync(skillFile('release-notes'), 'utf8') === UPDATE_TURN.draft)
    assert.ok((await loadInNewSession('release-notes')).loaded.includes(NEW_STEP))
  })

  it('changes the very next request of an open session with a toggle in the status bar', async () => {
    const session = await dsh.createSession()
    const nextRequest = async () => (await session.prompt('Carry on.'))[0]!.text
    const toggle = async (label: string) => {
      await statusItem(page).click()
      await quickPickRow(page, NAME).click()
      await page.keyboard.press('Enter')
      await statusItem(page).getByText(label).waitFor()
    }
    assert.ok(!(await nextRequest()).includes(BODY))
    await toggle(NAME)
    assert.ok((await nextRequest()).includes(BODY))
    await toggle('No skills injected')
    assert.ok((await nextRequest()).includes(`turned off the skill "${NAME}"`))
  })
})
