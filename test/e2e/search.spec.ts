import assert from 'node:assert/strict'
import { startEditor } from '../support/editor/editor.ts'
import { quickInput, quickPickRow, runCommand, statusItem } from '../support/editor/workbench.ts'
import { createHome, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('Search Skills in the editor', () => {
  const home = createHome()
  let editor: Awaited<ReturnType<typeof startEditor>>
  const labels = () => editor.page.locator('.quick-input-list .monaco-list-row .quick-input-list-row:first-child .label-name').allInnerTexts()
  const typeAndSee = async (query: string, expected: string[]) => {
    await quickInput(editor.page).fill(query)
    await waitFor(`the hits for "${query}"`, async () => (assert.deepEqual(await labels(), expected), true))
  }

  before(async () => {
    writeSkill(home.userRoot, 'roll-out', { description: 'Deploy a service to Kubernetes $(zap).', body: 'Watch the canary. Deploy in steps.' })
    writeSkill(home.userRoot, 'dump-every-plot-only-yearly', { description: 'Archive charts.', body: 'Never during a deploy.' })
    writeSkill(home.projectRoot, 'weekly-report', { description: '根据提交记录生成周报。' })
    editor = await startEditor({ home })
    await statusItem(editor.page).waitFor()
    await runCommand(editor.page, 'Skill Desk: Search Skills')
    await quickPickRow(editor.page, 'roll-out').waitFor()
  })
  after(() => editor?.stop())

  it('lists the skills before anything is typed', () => typeAndSee('', ['dump-every-plot-only-yearly', 'roll-out', 'weekly-report']))

  it('keeps our ranking, though another name happens to spell the query', () => typeAndSee('deploy', ['roll-out', 'dump-every-plot-only-yearly']))

  it('matches an unfinished word, a body and Chinese, and shows the matched terms', async () => {
    await typeAndSee('写周报', ['weekly-report'])
    await typeAndSee('canary kube', ['roll-out'])
    await quickPickRow(editor.page, 'matches canary, kube').waitFor()
    assert.equal(await editor.page.locator('.quick-input-list .codicon-zap').count(), 0)
  })

  it('finds an English skill from Chinese, and shows the words as they were typed', async () => {
    await typeAndSee('金丝雀', ['roll-out'])
    await quickPickRow(editor.page, '金丝雀').waitFor()
  })

  it('follows the disk while it is open, and opens the chosen skill', async () => {
    await typeAndSee('okapi', ['No skill matches.'])
    writeSkill(home.userRoot, 'zoo', { body: 'Feed the okapi.' })
    await quickPickRow(editor.page, 'zoo').click()
    await editor.page.locator('.view-line', { hasText: /Feed\sthe\sokapi/ }).waitFor()
  })
})
