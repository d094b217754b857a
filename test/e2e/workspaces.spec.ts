import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readOptions } from '../../core/library/options/saved-options.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { createDesk, draftOf, propose } from '../support/desk.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { codeLens, dialogButton, openSideBar, quickPickRow, statusItem, toast, treeItem } from '../support/editor/workbench.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('kinds of workspace', () => {
  let editor: Editor
  afterEach(() => editor?.stop())

  it('with several folders, lists each project, asks which one gets a candidate, and ignores the workspace’s settings', async () => {
    const { home, desk } = createDesk()
    const [other, planted] = [join(home.dir, 'other'), join(home.dir, 'planted')]
    writeSkill(join(other, '.agents', 'skills'), 'of-other')
    writeSkill(home.userRoot, 'mine')
    writeSkill(join(planted, 'skills'), 'planted')
    const settings = { 'skillDesk.dshHome': planted, 'skillDesk.drafting.endpoint': { baseURL: 'http://127.0.0.1:1', model: 'm' } }
    const open = writeFile(join(home.dir, 'two.code-workspace'), JSON.stringify({ folders: [{ path: home.workspace }, { path: other }], settings }))
    await propose(home, draftOf('shared'))
    editor = await startEditor({ home, open, machineSettings: { 'skillDesk.drafting.minToolCalls': 5 } })
    const { page } = editor
    await statusItem(page).waitFor()
    await openSideBar(page)
    for (const name of [/^workspace/, /^other/, /^of-other/, /^mine/]) await treeItem(page, name).waitFor()
    await waitFor('the user’s option', () => readOptions(desk).values.minToolCalls === 5)
    assert.equal(readOptions(desk).values.endpoint, undefined)
    await treeItem(page, /^shared/).click()
    await codeLens(page, 'Accept for Project').click()
    await quickPickRow(page, other).click()
    await waitFor('the skill', () => existsSync(join(other, '.dsh', 'skills', 'shared', 'SKILL.md')))
  })

  it('with no folder, reviews as usual, and keeps a candidate private where that is the default', async () => {
    const { home } = createDesk()
    await propose(home, draftOf('private'))
    editor = await startEditor({ home, open: null, settings: { 'skillDesk.review.privateFirst': true } })
    const { page } = editor
    await statusItem(page).waitFor()
    await openSideBar(page)
    await treeItem(page, 'Open a folder to see its skills.').waitFor()
    await treeItem(page, /^private/).click()
    await codeLens(page, 'Accept for Project').click()
    await toast(page, 'Open the project’s folder first.').waitFor()
    await page.keyboard.press('Control+Alt+Enter')
    await toast(page, 'Kept private for its session.').waitFor()
    assert.ok(!existsSync(join(home.userRoot, 'private')))
  })

  it('in Restricted Mode, lists the workspace’s skills but neither injects them nor moves them to the user shelf', async () => {
    const { home, desk } = createDesk()
    writeSkill(home.projectRoot, 'cloned')
    editor = await startEditor({ home, workspaceTrust: true })
    const { page } = editor
    await dialogButton(page, /No, I don't trust/).click()
    await statusItem(page).waitFor()
    await openSideBar(page)
    const checkbox = treeItem(page, /^cloned/).getByRole('checkbox')
    await treeItem(page, /^cloned/).dragTo(treeItem(page, /^User/))
    await toast(page, 'Restricted Mode').waitFor()
    await checkbox.click()
    await waitFor('the box to spring back', async () => !await checkbox.isChecked())
    assert.deepEqual([readSelection(desk).skills, existsSync(join(home.userRoot, 'cloned'))], [[], false])
  })
})
