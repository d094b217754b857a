import assert from 'node:assert/strict'
import { join } from 'node:path'
import type { FrameLocator } from 'playwright-core'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { openLibrary, speaking, ticket } from '../support/editor/library.ts'
import { quickInput, quickPickRow, statusItem } from '../support/editor/workbench.ts'
import { createHome, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const COUNT = 10_000

describe('the Library with 10,000 skills, in Chinese', () => {
  let editor: Editor
  let library: FrameLocator

  before(async () => {
    const home = createHome()
    for (let number = 0; number < COUNT; number++) writeSkill(home.userRoot, `skill-${String(number).padStart(4, '0')}`)
    writeSkill(home.userRoot, 'skill-7000', { body: 'Feed the axolotl.' })
    writeFile(join(home.projectRoot, 'nameless/SKILL.md'), '---\ndescription: It has no name.\n---\n')
    editor = await startEditor({ home, beforeLoad: speaking('zh-cn') })
    library = await openLibrary(editor.page, 'Skill Desk: 打开技能库')
  })
  after(() => editor?.stop())

  it('draws only the tickets in view, and reaches the last by one key', async () => {
    await library.getByText('10,001 个技能').waitFor()
    await library.getByRole('listbox').press('Home')
    await library.getByRole('listbox').press('End')
    assert.equal(await ticket(library, 'skill-9999').getAttribute('aria-posinset'), String(COUNT + 1))
    assert.ok(await library.locator('.ticket').count() < 100)
  })

  it('finds one skill by a word of its body', async () => {
    await library.getByRole('searchbox', { name: '搜索技能' }).fill('axolotl')
    await ticket(library, 'skill-7000').click()
    assert.equal(await library.locator('.ticket').count(), 1)
  })

  it('speaks Chinese in what the page, the extension and the manifest each say', async () => {
    await library.getByRole('heading', { name: '谱系' }).waitFor()
    await library.getByText('我这里没有它的使用记录。').waitFor()
    await library.getByRole('button', { name: '打开技能', exact: true }).waitFor()
  })

  it('reaches a skill beyond the rows that a long list shows, and keeps a tick while the words change', async () => {
    const { page } = editor
    await statusItem(page).click()
    await page.locator('.quick-input-title', { hasText: '10000' }).waitFor()
    for (const name of ['skill-9876', 'skill-8765']) {
      await quickInput(page).fill(name)
      await waitFor('the tick', async () => {
        await quickPickRow(page, name).getByRole('checkbox').check({ timeout: 5000 })
        return true
      })
    }
    await quickInput(page).press('Enter')
    await statusItem(page).getByText('skill-9876, skill-8765').waitFor()
  })

  it('has the language server speak Chinese too, about a broken skill opened from its ticket', async () => {
    await library.getByRole('searchbox').fill('nameless')
    await ticket(library, 'nameless').dblclick()
    await editor.page.locator('.monaco-editor .squiggly-error').first().waitFor({ state: 'attached' })
    await editor.page.locator('[id="status.problems"]').click()
    await editor.page.locator('.markers-panel .monaco-list-row', { hasText: 'DSH 不会加载此技能：它没有名称' }).waitFor()
  })
})
