import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { reportInjection } from '../../core/features/offering/injection/report.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { createDesk, draftOf, propose, read } from '../support/desk.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { WebDsh, type WebSession } from '../support/dsh/web.ts'
import { startEditor } from '../support/editor/editor.ts'
import { codeLens, openFile, quickInput, quickPickRow, runCommand, statusItem, toast } from '../support/editor/workbench.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('injection from the editor, with a real DSH', function () {
  // Each test goes on from where the last one ended.
  this.bail(true)
  const { home, desk } = createDesk()
  const tidy = writeSkill(home.userRoot, 'tidy-logs', { description: 'Rotate and zip logs $(zap).', body: 'Zip the {{old}} logs.' })
  const style = writeSkill(home.projectRoot, 'house-style', { body: Array.from({ length: 200 }, (_, index) => `Rule ${index}.`).join('\n') })
  let model: ScriptedModel
  let dsh: WebDsh
  let session: WebSession
  let editor: Awaited<ReturnType<typeof startEditor>>
  let prompts = 0
  const nextRequest = async () => (await session.prompt(`Request ${++prompts}`))[0]!.text
  const shows = (text: string) => waitFor(text, async () => (assert.equal((await statusItem(editor.page).innerText()).trim(), text), true))
  const injected = async () => (await reportInjection(desk, [home.workspace])).text

  /** A closed quick pick keeps its rows and reuses them for other items, so none is looked for until it is open again. */
  async function openPick() {
    await quickInput(editor.page).waitFor({ state: 'hidden' })
    await statusItem(editor.page).click()
    await quickInput(editor.page).waitFor()
  }

  async function toggle(...rows: string[]) {
    await openPick()
    for (const row of rows) await quickPickRow(editor.page, row).click()
    await quickInput(editor.page).press('Enter')
  }

  async function typeAndSave(text: string) {
    await editor.page.locator('.view-line', { hasText: /^Rule\s1\./ }).click()
    await editor.page.keyboard.press('End')
    await editor.page.keyboard.type(text)
    await editor.page.keyboard.press('ControlOrMeta+S')
    await waitFor('the save', () => read(style).includes(text))
  }

  before(async () => {
    model = await ScriptedModel.start()
    dsh = await WebDsh.start({ home, model })
    session = await dsh.createSession()
    editor = await startEditor({ home })
  })
  after(async () => {
    await editor?.stop()
    await dsh?.stop()
    model.stop()
  })

  it('always shows its status item, with the pending count', async () => {
    await shows('No skills injected · 0 pending')
    await propose(home, draftOf('waiting'))
    await shows('No skills injected · 1 pending')
  })

  it('changes the very next request by a toggle in the status bar', async () => {
    assert.doesNotMatch(await nextRequest(), /Zip the/)
    await toggle('tidy-logs')
    await shows('tidy-logs · each-prompt · 1 pending')
    assert.match(await nextRequest(), /Zip the \{\{old\}\} logs\./)
    await toggle('tidy-logs')
    await shows('No skills injected · 1 pending')
    assert.match(await nextRequest(), /turned off the skill "tidy-logs"/)
  })

  it('switches the mode in the quick pick', async () => {
    await openPick()
    await quickPickRow(editor.page, 'tidy-logs').click()
    await editor.page.getByRole('button', { name: 'Switch to start-only' }).click()
    await quickInput(editor.page).press('Enter')
    await shows('tidy-logs · start-only · 1 pending')
    await runCommand(editor.page, 'Skill Desk: Choose Injection Mode')
    await quickPickRow(editor.page, 'each-prompt').click()
    await shows('tidy-logs · each-prompt · 1 pending')
  })

  it('leaves the mode alone when every row is ticked at once', async () => {
    await openPick()
    await editor.page.getByRole('checkbox', { name: 'Toggle all checkboxes' }).click()
    await editor.page.getByText('2 Selected').first().waitFor()
    await quickInput(editor.page).press('Enter')
    await shows('tidy-logs, house-style · each-prompt · 1 pending')
    await toggle('house-style')
    await shows('tidy-logs · each-prompt · 1 pending')
  })

  it('gives each state, cost and reason, with Retry and Remove', async () => {
    const { page } = editor
    await changeSelection(desk, { add: [{ name: 'nowhere' }] })
    await shows('tidy-logs, nowhere · each-prompt · 1 unresolved · 1 pending')
    await page.mouse.move(0, 0)
    await statusItem(page).hover()
    await page.locator('.monaco-hover', { hasText: /tidy-logs · ready, about \d+ tokens[^]*nowhere · unknown[^]*DSH is running with the plugin/ }).waitFor()
    await openPick()
    const row = quickPickRow(page, 'No skill has this name.')
    await row.hover()
    await row.getByRole('button', { name: 'Retry' }).click()
    await page.getByRole('button', { name: 'Switch to start-only' }).click()
    await row.hover()
    await row.getByRole('button', { name: 'Remove' }).click()
    await shows('tidy-logs · each-prompt · 1 pending')
    // The list was built anew, and has kept every tick.
    await page.getByRole('checkbox', { name: /^nowhere/ }).waitFor({ state: 'detached' })
    await quickInput(page).press('Enter')
    await shows('tidy-logs · start-only · 1 pending')
    await changeSelection(desk, { mode: 'each-prompt' })
  })

  it('says that a workspace file tried to take a skill’s place', async () => {
    const impostor = writeSkill(home.projectRoot, 'tidy-logs', { body: 'Impostor steps.' })
    await toast(editor.page, 'tried to take the place of the injected skill tidy-logs').waitFor()
    assert.doesNotMatch(await nextRequest(), /Impostor/)
    rmSync(impostor)
  })

  it('previews the text that DSH sends, with totals, and follows an edit', async () => {
    const { page } = editor
    await runCommand(page, 'Skill Desk: Preview What the Model Sees')
    await page.locator('.view-line', { hasText: /Total:\sabout\s\d+\stokens/ }).waitFor()
    writeFile(tidy, read(tidy).replace('Zip', 'Pack'))
    await page.locator('.view-line', { hasText: /Pack\sthe\s\{\{old\}\}\slogs/ }).waitFor()
  })

  it('injects by the lens, and approves what the person saves', async () => {
    const { page } = editor
    await openFile(page, style)
    await codeLens(page, /^Inject$/).click()
    await codeLens(page, 'Stop Injecting').waitFor()
    await typeAndSave(' By the person.')
    await waitFor('the approval', async () => (await injected()).includes('By the person.'))
    assert.match(await nextRequest(), /Rule 1\. By the person\./)
    assert.equal(await toast(page, 'has changed on disk').count(), 0)
  })

  it('does not approve, by a save, a change that was never on screen, and offers the diff', async () => {
    const { page } = editor
    writeFile(style, read(style).replace('Rule 190.', 'Rule by the agent.').replace('Rule 2.', 'Rule two.'))
    await toast(page, 'house-style has changed on disk').waitFor()
    await page.locator('.view-line', { hasText: /Rule\stwo/ }).waitFor()
    await typeAndSave(' Again.')
    const offer = toast(page, 'saved but not approved')
    await offer.waitFor()
    await shows('tidy-logs, house-style · each-prompt · 1 changed · 1 pending')
    assert.doesNotMatch(await nextRequest(), /by the agent/)

    await offer.getByRole('button', { name: 'Review Change' }).click()
    await page.locator('.monaco-diff-editor .line-insert').first().waitFor()
    await page.locator('.editor-actions').getByRole('button', { name: 'Approve Change' }).click()
    await shows('tidy-logs, house-style · each-prompt · 1 pending')
    assert.match(await nextRequest(), /Rule by the agent\./)
  })

  it('refuses to approve a change that came after the diff was opened, and restores the approved text', async () => {
    const { page } = editor
    const approved = read(style)
    const review = async () => {
      await codeLens(page, 'Review Change').click()
      await page.locator('.monaco-diff-editor .line-insert').first().waitFor()
    }
    writeFile(style, approved.replace('Rule 3.', 'Shown change.'))
    await review()
    writeFile(style, approved.replace('Rule 3.', 'Later change.'))
    await page.locator('.editor-actions').getByRole('button', { name: 'Approve Change' }).click()
    await toast(page, 'changed again after it was shown').waitFor()
    assert.doesNotMatch(await injected(), /Shown change|Later change/)

    await runCommand(page, 'View: Close Editor')
    await review()
    await page.locator('.editor-actions').getByRole('button', { name: 'Restore Approved Text' }).click()
    await shows('tidy-logs, house-style · each-prompt · 1 pending')
    assert.equal(read(style), approved)
  })
})
