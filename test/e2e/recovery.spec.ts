import assert from 'node:assert/strict'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { readOptions } from '../../core/library/options/saved-options.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { statePath } from '../../core/store/desk.ts'
import { listDamagedFiles } from '../../core/store/damaged.ts'
import { createDesk, draftOf, propose, read, snapshot } from '../support/desk.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { processRunning } from '../support/editor/processes.ts'
import { codeLens, openSideBar, quickInput, quickPickRow, runCommand, statusItem, toast, treeItem, webview } from '../support/editor/workbench.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('the editor when things go wrong, with spaces and Chinese in the paths of its workspace and home', () => {
  const { home, desk } = createDesk('我的 skills #1-')
  let editor: Editor
  let page: Page
  const row = (name: string) => treeItem(page, new RegExp(`^${name}( |$)`))
  const hasOwnOption = () => waitFor('the person’s option', () => readOptions(desk).values.minToolCalls === 7)

  async function review(name: string, lens: string | RegExp): Promise<void> {
    await propose(home, draftOf(name))
    await row(name).click()
    await webview(page).getByText('No other skill.').or(webview(page).getByText(/same task|similar prompts/).first()).waitFor()
    await codeLens(page, lens).click()
    await toast(page, `Accepted ${name}`).waitFor()
  }

  before(async () => {
    writeSkill(home.userRoot, 'steady')
    editor = await startEditor({ home, machineSettings: { 'skillDesk.drafting.minToolCalls': 7 } })
    page = editor.page
    await statusItem(page).waitFor()
    await openSideBar(page)
    await hasOwnOption()
  })
  afterEach(async () => {
    for (const command of ['View: Close All Editors', 'Notifications: Clear All Notifications']) await runCommand(page, command)
  })
  after(() => editor?.stop())

  it('accepts for the project, and checks the skill there', async () => {
    await review('local', 'Accept for Project')
    writeFile(join(home.projectRoot, 'local/SKILL.md'), '---\nname: local\ndescription: Tidy: zip\n---\nSteps.\n')
    await row('local · broken:').click()
    await page.locator('.monaco-editor .squiggly-error').first().waitFor()
  })

  it('reports a damaged state file, shows what it held, and goes on', async () => {
    const cutShort = '{"format":1,"mode":"each-pr'
    writeFile(statePath(desk, 'selection.json'), cutShort)
    await toast(page, /damaged state file.*selection\.json/).getByRole('button', { name: 'Open File' }).click()
    await treeItem(page, /damaged state file/).waitFor()
    await page.locator('.view-line', { hasText: 'each-pr' }).waitFor()
    await row('steady').getByRole('checkbox').click()
    await row('steady · selected, not connected').waitFor()
    assert.deepEqual(readSelection(desk).skills.map(({ name }) => name), ['steady'])

    const [setAside] = listDamagedFiles(desk)
    assert.equal(read(setAside), cutShort)
    rmSync(setAside)
    await treeItem(page, /damaged state file/).waitFor({ state: 'detached' })
  })

  it('hands the plugin the person’s options again after their file was damaged', async () => {
    writeFile(statePath(desk, 'options.json'), '{')
    await toast(page, /damaged state file.*options\.json/).waitFor()
    await hasOwnOption()
    for (const path of listDamagedFiles(desk)) rmSync(path)
    await treeItem(page, /damaged state file/).waitFor({ state: 'detached' })
  })

  it('reports state of a newer format, leaves it untouched, and works again once it is gone', async () => {
    await propose(home, draftOf('held'))
    await row('held').waitFor()
    const format = read(statePath(desk, 'format.json'))
    writeFile(statePath(desk, 'format.json'), '{"format":99}')
    await toast(page, 'Update Skill Desk.').waitFor()
    await treeItem(page, /newer Skill Desk/).waitFor()
    const before = snapshot(home.dshHome)
    await runCommand(page, 'Notifications: Clear All Notifications')
    await row('held').hover()
    await row('held').getByRole('button', { name: 'Accept' }).click()
    await toast(page, 'Update Skill Desk.').waitFor()
    assert.deepEqual(snapshot(home.dshHome), before)

    writeFile(statePath(desk, 'format.json'), format)
    await treeItem(page, /newer Skill Desk/).waitFor({ state: 'detached' })
    await row('held').click()
    await codeLens(page, /^Accept$/).click()
    await toast(page, 'Accepted held.').waitFor()
  })

  it('says that the home was deleted, does not bring it back unasked, and follows a new one', async () => {
    await propose(home, draftOf('doomed'))
    await row('doomed').click()
    await webview(page).getByText('Competes with').waitFor()
    await webview(page).getByText('Looking…').waitFor({ state: 'detached' })
    rmSync(home.dshHome, { recursive: true, maxRetries: 3 })
    await toast(page, 'was deleted or moved').waitFor()
    for (const gone of [row('doomed'), row('steady'), page.locator('.tab', { hasText: 'doomed' })]) await gone.waitFor({ state: 'detached' })
    await statusItem(page).getByText('No skills injected · 0 pending').waitFor()
    assert.deepEqual(snapshot(home.dshHome), {})

    await review('reborn', /^Accept$/)
    assert.ok(existsSync(join(home.userRoot, 'reborn/SKILL.md')))
    writeSkill(home.userRoot, 'by-hand')
    await row('by-hand').waitFor()
    await hasOwnOption()
  })

  it('searches again after its worker was killed', async () => {
    const search = async () => {
      await runCommand(page, 'Skill Desk: Search Skills')
      await page.getByPlaceholder('Search skills by name').waitFor()
      await quickInput(page).fill('okapi')
      await quickPickRow(page, 'matches okapi').waitFor()
      await page.keyboard.press('Escape')
    }
    writeSkill(home.userRoot, 'zoo', { body: 'Feed the okapi.' })
    await search()
    process.kill(processRunning(editor, 'worker.cjs'), 'SIGKILL')
    await waitFor('its end', () => processRunning(editor, 'worker.cjs') === undefined)
    await search()
  })
})
