import assert from 'node:assert/strict'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { isConnected } from '../../core/features/setup/connect/connection.ts'
import { createDesk, draftOf, propose } from '../support/desk.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { ticket } from '../support/editor/library.ts'
import { codeLens, quickInput, quickPickRow, runCommand, statusItem, toast, webview } from '../support/editor/workbench.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('the walkthrough', () => {
  const { home, desk } = createDesk()
  let editor: Editor
  let page: Page
  const step = (id: string) => page.locator(`.getting-started-step[data-step-id$="#start#${id}"]`)

  async function openWalkthrough(): Promise<void> {
    await runCommand(page, 'Welcome: Open Walkthrough')
    await page.getByPlaceholder('Select a walkthrough').fill('Skill Desk')
    await quickPickRow(page, 'Get Started with Skill Desk').click()
    await step('connect').waitFor()
  }

  async function press(id: string, name: string): Promise<void> {
    if (await step(id).getAttribute('aria-expanded') !== 'true') await step(id).locator('.step-title').click()
    await step(id).locator('.step-description-container').getByText(name, { exact: true }).click()
  }

  async function isTicked(id: string): Promise<void> {
    await runCommand(page, 'View: Close All Editors')
    await openWalkthrough()
    await step(id).locator('.codicon.complete').waitFor()
  }

  before(async () => {
    writeSkill(home.userRoot, 'house-style')
    writeFile(join(home.userRoot, 'dropped/SKILL.md'), '---\nname: dropped\ndescription: Tidy: zip\n---\nSteps.\n')
    editor = await startEditor({ home, browser: { viewport: { width: 1700, height: 1000 } } })
    page = editor.page
    await statusItem(page).waitFor()
    await openWalkthrough()
    assert.equal(await page.locator('.getting-started-step .codicon.complete').count(), 0)
  })
  afterEach(() => runCommand(page, 'Notifications: Clear All Notifications'))
  after(() => editor?.stop())

  it('connects DSH', async () => {
    await press('connect', 'Connect to DSH')
    await toast(page, 'Connected.').waitFor()
    assert.ok(isConnected(desk))
    await isTicked('connect')
  })

  it('says that no candidate waits, and opens one that does', async () => {
    await press('review', 'Review Candidates')
    await toast(page, 'No candidate is waiting.').waitFor()
    await propose(home, draftOf('first-draft'))
    await statusItem(page).getByText('1 pending').waitFor()
    await press('review', 'Review Candidates')
    await codeLens(page, /^Accept$/).click()
    await toast(page, 'Accepted first-draft.').waitFor()
    await isTicked('review')
  })

  it('injects a skill', async () => {
    // The page takes the focus a moment after a step has opened, which shuts the list.
    await waitFor('the list to stay open', async () => {
      await press('inject', 'Choose Skills to Inject')
      await quickPickRow(page, 'house-style').click({ timeout: 5000 })
      await quickInput(page).press('Enter', { timeout: 5000 })
      return true
    })
    await statusItem(page).getByText('house-style').waitFor()
    await isTicked('inject')
  })

  it('finds the broken skill, and leads on to the Library', async () => {
    await press('repair', 'Check Library')
    await page.locator('.markers-panel .monaco-list-row', { hasText: 'DSH will not load' }).waitFor()
    await isTicked('repair')
    await press('repair', 'Library')
    await ticket(webview(page), 'dropped').waitFor()
  })
})
