import assert from 'node:assert/strict'
import { existsSync, readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Page } from 'playwright-core'
import { listPending } from '../../core/library/candidate.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { baseAt, createDesk, draftOf, propose, read, snapshot } from '../support/desk.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { codeLens, dialogButton, openFile, openSideBar, quickInput, quickPickRow, runCommand, statusItem, toast, treeItem } from '../support/editor/workbench.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('a skill with files, in the editor', () => {
  const { home, desk } = createDesk()
  let editor: Editor
  let page: Page
  const row = (name: string) => treeItem(page, new RegExp(`^${name}( |$|,)`))
  const line = (text: string) => page.locator('.view-line:visible', { hasText: text }).last()
  const withScript = (root: string, name: string, body = 'Run `scripts/run.sh`.') => {
    const path = writeSkill(root, name, { body })
    writeFile(join(dirname(path), 'scripts/run.sh'), 'echo old\n')
    return path
  }
  const proposeFiles = (path: string, name: string) => propose(home, draftOf(name, { kind: 'update', skills: [{
    name, text: skillText(name, { body: 'Run `scripts/run.sh` twice.' }), target: baseAt(path),
    resources: [{ path: 'scripts/run.sh', content: `echo new ${name}\n` }, { path: 'notes.md', content: 'Some notes.\n' }],
  }] }))
  const undoLast = async (subject: string) => {
    await runCommand(page, 'Skill Desk: Undo an Earlier Change')
    await quickPickRow(page, subject).first().click()
  }

  before(async () => {
    editor = await startEditor({ home, browser: { viewport: { width: 1400, height: 1000 } } })
    page = editor.page
    await statusItem(page).waitFor()
    await openSideBar(page)
  })
  afterEach(async () => {
    await page.keyboard.press('Escape')
    for (const command of ['View: Close All Editors', 'Notifications: Clear All Notifications']) await runCommand(page, command)
  })
  after(() => editor?.stop())

  it('shows three files in one diff, and accepts a script with what was typed into it', async () => {
    const path = withScript(home.userRoot, 'backup')
    await proposeFiles(path, 'backup')
    await row('backup · update').click()
    for (const text of ['twice', 'Some notes.', 'echo new backup']) await line(text).waitFor()
    await line('echo new backup').click()
    await page.keyboard.press('End')
    await page.keyboard.type(' typed')
    await page.keyboard.press('Escape')
    await page.locator('.editor-actions').getByRole('button', { name: /^Accept( \(|$)/ }).click()
    await toast(page, 'Accepted backup.').waitFor()
    assert.deepEqual(snapshot(dirname(path)),
      { 'SKILL.md': skillText('backup', { body: 'Run `scripts/run.sh` twice.' }), 'notes.md': 'Some notes.\n', 'scripts/run.sh': 'echo new backup typed\n' })
    await page.locator('.tab').waitFor({ state: 'detached' })
  })

  it('lists the files under the row, and opens the diff of one', async () => {
    const path = withScript(home.userRoot, 'listed')
    await proposeFiles(path, 'listed')
    await row('listed · update').locator('.monaco-tl-twistie').click()
    await treeItem(page, /run\.sh.*code that will run/).click()
    await page.locator('.tab.active', { hasText: 'listed/scripts/run.sh' }).waitFor()
    await line('echo new listed').click()
    await page.keyboard.press('Control+Alt+Enter')
    await waitFor('the script', () => read(join(dirname(path), 'scripts/run.sh')) === 'echo new listed\n')
  })

  it('clears two candidates with files by key alone', async () => {
    const paths = ['one', 'two'].map((name) => withScript(home.userRoot, name))
    for (const [index, name] of ['one', 'two'].entries()) await proposeFiles(paths[index], name)
    await row('two · update').waitFor()
    await runCommand(page, 'Skill Desk: Review Next Candidate')
    await line('echo new one').waitFor()
    await page.keyboard.press('Shift+Alt+Backspace')
    await line('echo new two').waitFor()
    await page.keyboard.press('Control+Alt+Enter')
    await waitFor('an empty queue', () => listPending(desk).length === 0)
    assert.deepEqual(paths.map((path) => read(join(dirname(path), 'scripts/run.sh'))), ['echo old\n', 'echo new two\n'])
  })

  it('renames by F2, mends another skill, and moves the tab back on Undo', async () => {
    const path = withScript(home.projectRoot, 'deploy')
    const caller = writeSkill(home.projectRoot, 'release', { body: 'Start with /deploy today.' })
    await openFile(page, path)
    await page.locator('.detected-link').first().waitFor()
    await line('name: deploy').click()
    await page.keyboard.press('End')
    await page.keyboard.press('F2')
    await page.locator('.rename-input:visible').fill('ship')
    await page.keyboard.press('Enter')
    await line('name: ship').waitFor()
    assert.match(read(caller), /\/ship today/)
    await undoLast('ship')
    await line('name: deploy').click()
    await page.keyboard.press('Control+End')
    await page.keyboard.type('Typed.')
    await page.keyboard.press('Control+S')
    await waitFor('the save', () => read(path).endsWith('Typed.'))
    assert.deepEqual([readdirSync(home.projectRoot), await page.locator('.tab').count()], [['deploy', 'release'], 1])
    assert.match(read(caller), /\/deploy today/)
  })

  it('offers to undo past a later edit', async () => {
    const path = withScript(home.userRoot, 'edited')
    await proposeFiles(path, 'edited')
    await row('edited · update').hover()
    await row('edited · update').getByRole('button', { name: 'Accept' }).click()
    await toast(page, 'Accepted edited.').waitFor()
    writeFile(join(dirname(path), 'scripts/run.sh'), 'echo by hand\n')
    await toast(page, 'Accepted edited.').getByRole('button', { name: 'Undo' }).click()
    await dialogButton(page, 'Undo Anyway').click()
    await waitFor('the old script', () => read(join(dirname(path), 'scripts/run.sh')) === 'echo old\n')
  })

  it('accepts and injects a project’s rules from the lens, and has the user shelf one click away', async () => {
    const evidence = [{ at: new Date().toISOString(), sessionId: 'session-1', turn: 1, task: 'Never npm here', cwd: home.workspace }]
    await propose(home, draftOf('project-rules', { shelf: 'project', evidence }))
    await row('project-rules · new').click()
    for (const title of ['Accept for Project', 'Accept for User Shelf']) await codeLens(page, title).first().waitFor()
    await codeLens(page, 'Accept and Inject').first().click()
    const path = join(home.projectRoot, 'project-rules/SKILL.md')
    await waitFor('the selection', () => readSelection(desk).skills[0]?.path === path)
    await changeSelection(desk, { remove: ['project-rules'], cwds: [home.workspace] })
  })

  it('adds a file from the skill’s row', async () => {
    const path = writeSkill(home.userRoot, 'plain')
    await row('plain').click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'New File' }).click({ delay: 300 })
    await quickInput(page).fill('references/api.md')
    await page.keyboard.press('Enter')
    await page.locator('.tab.active', { hasText: 'api.md' }).waitFor()
    assert.ok(existsSync(join(dirname(path), 'references/api.md')))
  })

  it('follows a rename of an injected skill’s folder in the Explorer', async () => {
    const path = withScript(home.projectRoot, 'lint')
    await changeSelection(desk, { add: [{ path }] })
    await openFile(page, path)
    await runCommand(page, 'File: Reveal Active File in Explorer View')
    await page.locator('.explorer-folders-view').getByRole('treeitem', { name: 'lint' }).click()
    await page.keyboard.press('F2')
    await page.locator('.explorer-folders-view input').fill('tidy')
    await page.keyboard.press('Enter')
    const renamed = join(home.projectRoot, 'tidy/SKILL.md')
    await waitFor('the selection to follow', () => readSelection(desk).skills[0]?.path === renamed)
    await line('name: tidy').waitFor()
    assert.doesNotMatch(await statusItem(page).innerText(), /changed|unresolved/)
  })
})
