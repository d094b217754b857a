import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { listPending } from '../../core/library/candidate.ts'
import { createDesk, read } from '../support/desk.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { openSideBar, quickInput, quickPickRow, runCommand, statusItem, toast, treeItem, webview } from '../support/editor/workbench.ts'
import { serve, TestRepository } from '../support/git.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const LOGS = { description: 'Rotate and compress old log files when a disk fills up.', body: 'Find large logs, gzip them, and delete archives older than a month.' }
const deploy = (first: string) => skillText('deploy', { description: 'Deploys the shop.', body: `${first}\n\nRun \`\${CLAUDE_SKILL_DIR}/run.sh $ARGUMENTS\`.\n\nKeep to [the style](../_shared/style.md).\n\nTell the team.` })

describe('importing from git and updating, in the editor', () => {
  const { home, desk } = createDesk()
  const temporary = tempDir()
  const downloads = () => readdirSync(temporary).filter((name) => name.startsWith('skill-desk-git-'))
  const line = (text: string) => page.locator('.view-line:visible', { hasText: text }).last()
  const accept = () => page.locator('.editor-actions').getByRole('button', { name: /^Accept( \(|$)/ }).click()
  let editor: Editor
  let page: Page
  let repository: TestRepository
  const importFrom = async (address: string) => {
    await runCommand(page, 'Skill Desk: Import Skills')
    await quickPickRow(page, 'Git Repository').waitFor()
    await quickInput(page).fill(address)
    await quickPickRow(page, 'Import from').waitFor()
    await page.keyboard.press('Enter')
  }

  before(async () => {
    repository = new TestRepository({ 'skills/deploy/SKILL.md': deploy('Build it.'), 'skills/deploy/run.sh': 'echo one\n', 'skills/_shared/style.md': 'Be brief.\n', 'skills/log-rotation/SKILL.md': skillText('log-rotation', LOGS) })
    writeSkill(home.userRoot, 'rotate-logs', LOGS)
    editor = await startEditor({ home, env: { TMPDIR: temporary }, browser: { viewport: { width: 1400, height: 1000 } } })
    page = editor.page
    await statusItem(page).waitFor()
    await openSideBar(page)
  })
  afterEach(async () => {
    await page.keyboard.press('Escape')
    for (const command of ['View: Close All Editors', 'Notifications: Clear All Notifications']) await runCommand(page, command)
  })
  after(() => editor?.stop())

  it('shows progress while a server is silent, and leaves nothing after Cancel', async () => {
    const server = await serve(() => undefined)
    try {
      await importFrom(`${server.url}/a.git`)
      await waitFor('the download to start', () => server.requests.length > 0 && downloads().length === 1)
      await toast(page, 'Looking for skills').getByRole('button', { name: 'Cancel' }).click()
      await waitFor('the download to go', () => downloads().length === 0)
      await page.locator('.notification-toast').waitFor({ state: 'detached' })
    } finally {
      server.close()
    }
  })

  it('names the cause for a wrong address', async () => {
    await importFrom(`${repository.url}#nope`)
    await toast(page, 'has no branch, tag or commit "nope"').waitFor()
  })

  it('leaves nothing if the list is dismissed', async () => {
    await importFrom(repository.url)
    await quickPickRow(page, 'deploy').waitFor()
    await page.keyboard.press('Escape')
    await waitFor('the download to go', () => downloads().length === 0)
    assert.deepEqual(listPending(desk), [])
  })

  it('imports the skill that is ticked by keyboard, and shows what was changed and why', async () => {
    await importFrom(repository.url)
    await quickPickRow(page, /log-rotation.*does the same task as your rotate-logs.*tokens when loaded.*Rotate and compress/).waitFor()
    for (const key of ['ArrowDown', 'Space']) await page.keyboard.press(key)
    await page.locator('.quick-input-count', { hasText: '1 Selected' }).waitFor()
    await page.keyboard.press('Enter')
    await toast(page, 'deploy is waiting for review').getByRole('button', { name: 'Review' }).click()
    await webview(page).getByText('"$ARGUMENTS" became "<arguments given by the user>". DSH does not fill in this variable.').waitFor()
    // The lines move while the diff is laid out, so one hover may miss.
    await waitFor('the reason on the changed line', async () => {
      await page.mouse.move(0, 0)
      await line('the style').hover({ position: { x: 30, y: 8 } })
      return page.locator('.monaco-hover:visible', { hasText: '../_shared/style.md' }).waitFor({ timeout: 3000 }).then(() => true)
    })
    await accept()
    await toast(page, 'Accepted deploy').waitFor()
    assert.deepEqual([readdirSync(home.userRoot), read(join(home.userRoot, 'deploy/upstream/_shared/style.md')), downloads()], [['deploy', 'rotate-logs'], 'Be brief.\n', []])
  })

  it('files an update with its commits, and merges it with an edit', async () => {
    const path = join(home.userRoot, 'deploy/SKILL.md')
    await runCommand(page, 'Skill Desk: Check for Updates')
    await toast(page, 'There are no new updates.').waitFor()
    await runCommand(page, 'Notifications: Clear All Notifications')
    writeFile(path, read(path).replace('Tell the team.', 'Tell Bo.'))
    repository.commit('Test before a deploy <b>', { 'skills/deploy/SKILL.md': deploy('Test it, and build it.'), 'skills/deploy/run.sh': 'echo two\n' })
    await runCommand(page, 'Skill Desk: Check for Updates')
    await toast(page, 'An update to deploy is waiting').getByRole('button', { name: 'Review' }).click()
    await treeItem(page, /^deploy · update/).waitFor()
    await webview(page).getByText('Test before a deploy <b>').waitFor()
    await line('echo two').waitFor()
    await accept()
    await waitFor('the merge', () => /Test it, and build it[^]*Tell Bo/.test(read(path)))
  })
})
