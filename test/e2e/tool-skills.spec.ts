import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readRecord } from '../../core/library/skills/records.ts'
import { listPending } from '../../core/library/candidate.ts'
import { hashOf } from '../../core/base/hash.ts'
import { importFrom } from '../../core/features/transfer/import-skills.ts'
import { proposeTool, toolCode } from '../fixtures/tool-code.ts'
import { baseAt, createDesk, draftOf, propose, read, snapshot } from '../support/desk.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { startEditor } from '../support/editor/editor.ts'
import { dialogButton, openSideBar, quickInput, quickPickRow, runCommand, statusItem, toast, treeItem } from '../support/editor/workbench.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const RECIPE = `---
name: invoice
description: Writes an invoice.
metadata:
  inputs:
    - { name: client, description: "Who pays [x](command:skillDesk.undo)", required: true }
    - { name: days, default: 30 }
    - { name: send, type: boolean }
---
Bill the client.
`

describe('tool skills, recipes and transfer in the editor', () => {
  const { home, desk } = createDesk()
  const path = join(home.userRoot, 'counter/SKILL.md')
  const codeFile = join(dirname(path), 'plugin.js')
  let editor, page

  const rowAction = async (row: RegExp, action: string) => {
    await treeItem(page, row).hover()
    await treeItem(page, row).getByRole('button', { name: action }).click()
  }
  const pick = async (command: string, row: string) => {
    await runCommand(page, 'View: Close All Editors')
    await runCommand(page, `Skill Desk: ${command}`)
    await quickPickRow(page, row).click()
  }
  const answer = async (title: string, text: string) => {
    await page.locator('.quick-input-title', { hasText: title }).waitFor()
    await quickInput(page).fill(text)
    await page.keyboard.press('Enter')
  }

  before(async () => {
    writeFile(join(home.userRoot, 'invoice/SKILL.md'), RECIPE)
    writeSkill(join(home.userHome, '.claude/skills'), 'from-claude')
    await proposeTool(home, 'counter', toolCode('count_calls'))
    editor = await startEditor({ home, settings: { 'files.simpleDialog.enable': true } })
    page = editor.page
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    await statusItem(page).waitFor()
    await openSideBar(page)
  })
  after(() => editor?.stop())

  it('refuses a plain accept, and approves the code that it shows after saying what rights it gets', async () => {
    await pick('Accept', 'counter')
    await toast(page, 'carries code').waitFor()
    await rowAction(/counter/, 'Approve Code')
    await page.locator('.view-line', { hasText: 'harness.registerTool' }).waitFor()
    await page.locator('.editor-actions').getByRole('button', { name: 'Approve Code' }).waitFor()
    assert.equal(await page.locator('.editor-actions').getByRole('button', { name: /Accept|Keep/ }).count(), 0)
    await toast(page, 'Read the code').getByRole('button', { name: 'Approve Code' }).click()
    const question = await page.locator('.monaco-dialog-box').innerText()
    for (const part of ['DSH’s rights', hashOf(toolCode('count_calls')), 'Tools it registers: count_calls']) assert.ok(question.includes(part), question)
    assert.ok(!existsSync(path))
    await dialogButton(page, /^Approve$/).click()
    await treeItem(page, /counter.*cold/).waitFor()
  })

  it('starts and stops the code in a real DSH from the row', async () => {
    await rowAction(/counter/, 'Start Tool')
    await treeItem(page, /counter.*waiting for DSH/).waitFor()
    const model = await ScriptedModel.start()
    const dsh = await WebDsh.start({ home, model })
    try {
      await treeItem(page, /counter.*running/).waitFor()
      await rowAction(/counter/, 'Stop Tool')
      await treeItem(page, /counter.*cold/).waitFor()
    } finally {
      await dsh.stop()
      model.stop()
    }
  })

  it('shows changed code as a diff, does not approve what changed again since, and can put the approved code back', async () => {
    writeFile(codeFile, toolCode('count_calls', 'v2'))
    await treeItem(page, /counter.*code changed/).waitFor()
    await pick('Inspect Code', 'counter')
    await page.locator('.monaco-diff-editor .line-insert').first().waitFor()
    writeFile(codeFile, toolCode('count_calls', 'v3'))
    await rowAction(/counter/, 'Approve Code')
    await toast(page, 'changed after it was shown').waitFor()
    assert.equal(readRecord(desk, path).approvedCode.host, hashOf(toolCode('count_calls')))
    await pick('Reject Changed Code', 'counter')
    await treeItem(page, /counter.*cold/).waitFor()
    assert.equal(read(codeFile), toolCode('count_calls'))
  })

  it("asks for a recipe's inputs and puts the prompt on the clipboard, and nowhere else", async () => {
    await pick('Use Skill', 'invoice')
    await answer('client (1/3)', '')
    await page.locator('.quick-input-message', { hasText: 'required' }).waitFor()
    await quickInput(page).fill('Quill')
    await page.locator('.quick-input-message', { hasText: 'Who pays' }).waitFor()
    assert.equal(await page.locator('.quick-input-message a').count(), 0)
    await answer('client (1/3)', 'Quill')
    await answer('days (2/3)', 'soon')
    await page.locator('.quick-input-message', { hasText: 'Enter a number' }).waitFor()
    await page.locator('.quick-input-titlebar').getByRole('button', { name: 'Back' }).click()
    await answer('client (1/3)', 'Quillfeather')
    await answer('days (2/3)', '')
    await quickPickRow(page, 'Yes').click()
    await toast(page, 'on the clipboard').waitFor()
    assert.equal(await page.evaluate('navigator.clipboard.readText()'),
      '/invoice with these inputs:\n<recipe-inputs>\nclient: "Quillfeather"\ndays: 30\nsend: true\n</recipe-inputs>')
    assert.ok(!JSON.stringify(snapshot(home.dshHome)).includes('Quillfeather'))
  })

  it("imports another agent's skills as candidates", async () => {
    await pick('Import Skills', '.claude/skills')
    await toast(page, 'from-claude is waiting for review').waitFor()
    assert.deepEqual(listPending(desk).map(({ name }) => name), ['from-claude'])
  })

  it('exports the chosen skills to a zip', async () => {
    await pick('Export Skills', 'counter')
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click()
    await waitFor('the save dialog', async () => (await quickInput(page).inputValue()).endsWith('counter.zip'))
    await page.keyboard.press('Enter')
    await toast(page, 'Exported to').waitFor()
    const [{ name, resources }] = await importFrom(createDesk().desk, join(home.userHome, 'counter.zip'))
    assert.deepEqual([name, resources], ['counter', ['plugin.js']])
  })

  it('does not approve two tools from the tab of one, where the other has changed', async () => {
    const skills = ['left', 'right'].map((name) => ({ name, text: skillText(name), resources: [{ path: 'plugin.js', content: toolCode(name) }] }))
    const { file } = await propose(home, draftOf('halves', { kind: 'split', skills, sources: [baseAt(writeSkill(home.userRoot, 'whole'))] }))
    await treeItem(page, /split/).waitFor()
    await pick('Inspect Code', 'left')
    await page.locator('.tab.active', { hasText: 'right.plugin.js' }).waitFor()
    writeFile(join(dirname(file), 'plugin.js'), toolCode('left', 'v2'))
    await runCommand(page, 'Notifications: Clear All Notifications')
    await page.locator('.editor-actions').getByRole('button', { name: 'Approve Code' }).click()
    const refusal = toast(page, 'changed after it was shown')
    await refusal.or(page.locator('.monaco-dialog-box')).waitFor()
    assert.equal(await refusal.count(), 1)
  })

  it('deletes a tool only after a second confirmation', async () => {
    await pick('Delete', 'counter')
    await dialogButton(page, /^Delete$/).click()
    await dialogButton(page, 'Stop and Delete').waitFor()
    await dialogButton(page, 'Cancel').click()
    await pick('Delete', 'counter')
    await dialogButton(page, /^Delete$/).click()
    await dialogButton(page, 'Stop and Delete').waitFor()
    assert.ok(existsSync(codeFile))
    await dialogButton(page, 'Stop and Delete').click()
    await toast(page, 'Deleted counter.').waitFor()
    assert.ok(!existsSync(codeFile))
  })
})
