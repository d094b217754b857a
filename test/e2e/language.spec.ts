import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { processRunning } from '../support/editor/processes.ts'
import { quickInput, quickPickRow, runCommand, statusItem, toast } from '../support/editor/workbench.ts'
import { createHome, writeFile } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('writing a skill in the editor', () => {
  const home = createHome()
  let editor: Editor
  const isServerRunning = () => processRunning(editor, 'language-server.cjs') !== undefined

  before(async () => {
    writeFile(join(home.workspace, 'notes.md'), '# Plain notes\n')
    editor = await startEditor({ home })
    await statusItem(editor.page).waitFor()
  })
  after(() => editor?.stop())

  it('starts no language server for other Markdown', async function () {
    if (process.platform === 'win32') this.skip()
    await editor.page.getByRole('treeitem', { name: 'notes.md' }).click()
    await editor.page.locator('.view-line', { hasText: 'Plain notes' }).waitFor()
    await runCommand(editor.page, 'Skill Desk: New Skill')
    await quickPickRow(editor.page, 'Recipe').waitFor()
    assert.equal(isServerRunning(), false)
    await editor.page.keyboard.press('Escape')
  })

  it('goes from New Skill through a mistake and its quick fix to a new name', async () => {
    const { page } = editor
    await runCommand(page, 'Skill Desk: New Skill')
    await quickPickRow(page, 'Recipe').click()
    await quickPickRow(page, 'For all your DSH sessions').click()
    for (const [prompt, answer] of [['A name in lowercase', 'tidy-logs'], ['What it does', 'Tidy logs']] as const) {
      await page.locator('.quick-input-message', { hasText: prompt }).waitFor()
      await quickInput(page).fill(answer)
      await page.keyboard.press('Enter')
    }
    await page.locator('.view-line', { hasText: 'description: Tidy logs' }).click()
    await page.keyboard.press('End')
    await page.keyboard.type(': rotate and zip')
    await page.locator('.monaco-editor .squiggly-error').waitFor()
    if (process.platform !== 'win32') assert.equal(isServerRunning(), true)
    await runCommand(page, 'Auto Fix')
    await page.locator('.view-line', { hasText: 'description: "Tidy logs: rotate and zip"' }).waitFor()

    // By key, since a lens that comes or a hover that opens would get in the way of a click.
    for (const key of ['ArrowUp', 'End', 'F2']) await page.keyboard.press(key)
    await page.locator('.rename-box input').fill('rotate-logs')
    await page.keyboard.press('Enter')
    await page.locator('.view-line', { hasText: 'name: rotate-logs' }).waitFor()
    assert.match(readFileSync(join(home.userRoot, 'rotate-logs/SKILL.md'), 'utf8'), /"Tidy logs: rotate and zip"/)
    await toast(page, 'Renamed tidy-logs to rotate-logs').getByRole('button', { name: 'Undo' }).click()
    await waitFor('the old folder', () => existsSync(join(home.userRoot, 'tidy-logs/SKILL.md')))
  })
})
