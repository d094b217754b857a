import assert from 'node:assert/strict'
import { dirname, join } from 'node:path'
import type { Page } from 'playwright-core'
import { logActivity } from '../../core/library/activity/log-activity.ts'
import { listRequests, removeRequest } from '../../core/library/activity/requests.ts'
import { listPending } from '../../core/library/candidate.ts'
import { listFolder } from '../../core/store/files.ts'
import { cliJson } from '../support/cli.ts'
import { addSuspect } from '../support/demo/evidence.ts'
import { createDesk, draftOf, propose } from '../support/desk.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { followsSkill, trialEnv, writeTestedSkill } from '../support/dsh/trials.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { openLibrary, ticket } from '../support/editor/library.ts'
import { codeLens, openFile, openSideBar, quickInput, quickPickRow, runCommand, statusItem, toast, treeItem, webview } from '../support/editor/workbench.ts'
import { skillText } from '../support/home.ts'
import { writeSessionLog } from '../support/session-logs.ts'
import { waitFor } from '../support/wait.ts'

describe('evidence in the editor', function () {
  this.timeout(240_000)
  const { home, desk } = createDesk()
  const model = suiteModel()
  let editor: Editor
  let page: Page
  let tested: string
  const line = (text: string | RegExp) => page.locator('.view-line', { hasText: typeof text === 'string' ? new RegExp(text.replaceAll(' ', '\\s')) : text }).first()
  const shot = (name: string) => process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/${name}.png` })
  async function sayYes(): Promise<void> {
    await quickPickRow(page, 'with your model and key').waitFor()
    await page.keyboard.press('ArrowDown')
    await page.keyboard.press('Enter')
  }

  before(async () => {
    await cliJson(home, ['connect'])
    await addSuspect(home)
    tested = writeTestedSkill(home.userRoot, 'make-report', 'Run: `echo right > out.txt`', [{ id: 'plain', prompt: 'Make the report', verify: 'grep -q right out.txt' }])
    model.script('Make the report', followsSkill('make-report', 'echo wrong > out.txt'))
    for (const [turn, task] of ['Rotate the server logs', 'Resize the holiday photos', 'Translate the invoice template', 'Upgrade the database driver'].entries())
      logActivity(desk, { outcome: 'too-few-calls', sessionId: 'earlier', turn, task })
    editor = await startEditor({ home, env: trialEnv(home, model) })
    page = editor.page
    page.setDefaultTimeout(Number(process.env.TEST_WAIT_MS ?? 60_000))
    await statusItem(page).waitFor()
  })
  afterEach(async function () {
    await shot(`end-${this.currentTest!.title.slice(0, 12)}`)
    await page.keyboard.press('Escape')
    await runCommand(page, 'Notifications: Clear All Notifications')
    await runCommand(page, 'View: Close All Editors')
  })
  after(() => editor?.stop())

  it('shows a candidate’s triggers as its description is typed, and warns of one that is too broad', async () => {
    await propose(home, draftOf('tidy-up', { skills: [{ name: 'tidy-up', text: skillText('tidy-up', { description: 'Rotate server logs.', body: 'Go.' }) }] }))
    await openSideBar(page)
    await treeItem(page, /^tidy-up/).click()
    await webview(page).getByText(/listed for 1 of your last 7 requests/).waitFor()
    await page.locator('.editor.modified .view-line', { hasText: 'description' }).click()
    await page.keyboard.press('End')
    await page.keyboard.press('ArrowLeft')
    await page.keyboard.insertText(' Resize holiday photos, translate an invoice template, upgrade a database driver.')
    await webview(page).getByText(/seem to be about other things/).waitFor()
    await runCommand(page, 'Show or Focus Hover')
    await page.locator('.monaco-hover', { hasText: 'listed for 4 of your last 7 requests' }).waitFor()
    await shot('triggers')
    await page.keyboard.press('Escape')
    await runCommand(page, 'Skill Desk: Show Triggers')
    await page.getByPlaceholder('Type a request to try').fill('Bake some bread')
    await quickPickRow(page, 'Not listed.').waitFor()
    await quickInput(page).fill('resize my photos')
    await quickPickRow(page, 'Listed first.').waitFor()
    await page.keyboard.press('Escape')
    await runCommand(page, 'File: Save')
    await waitFor('the risk in the CLI', async () => (await cliJson(home, ['list']))[0].risks.some(({ code }) => code === 'broad-description'))
    await page.getByRole('treeitem', { name: /^tidy-up.*seem to be about other things/ }).waitFor()
    await shot('broad-row')
  })

  it('runs a trial only after a yes, by keyboard, and opens a pair of its runs', async () => {
    model.reset()
    await openFile(page, tested)
    await codeLens(page, /^Test$/).click()
    await line('grep -q right out.txt').waitFor()
    await quickPickRow(page, 'does not block the network').waitFor()
    await shot('plan')
    await page.keyboard.press('Enter')
    await page.locator('.tab', { hasText: 'Plan for' }).waitFor({ state: 'detached' })
    assert.deepEqual([model.requests.length, listFolder(join(home.stateDir, 'trial-runs'))], [0, []])
    await runCommand(page, 'Skill Desk: Test…')
    await sayYes()
    await line('3 of 3 runs passed').waitFor({ timeout: 120_000 })
    await treeItem(page, /^make-report · trial: better/).waitFor()
    await codeLens(page, 'Compare the Two Runs').first().click()
    await page.locator('.monaco-diff-editor .view-line', { hasText: /echo\swrong/ }).first().waitFor()
    await shot('pair')
    await openFile(page, tested)
    await page.keyboard.press('ControlOrMeta+End')
    await page.keyboard.insertText('More.')
    await page.keyboard.press('ControlOrMeta+S')
    await codeLens(page, 'trial: better (stale)').waitFor()
  })

  it('lists cases in the Testing view, where a run can be cancelled and run again', async () => {
    await runCommand(page, 'Testing: Focus on Test Explorer View')
    const row = page.locator('.test-explorer .monaco-list-row', { hasText: 'make-report' })
    await row.waitFor()
    model.reset()
    model.script('Make the report', [{ delayMs: 200_000 }])
    await runCommand(page, 'Test: Run All Tests')
    await sayYes()
    await model.waitForRequest('agent')
    await runCommand(page, 'Test: Cancel Test Run')
    await waitFor('the clean-up', () => listFolder(join(home.stateDir, 'trial-runs')).length === 0)
    model.script('Make the report', followsSkill('make-report', 'echo wrong > out.txt'))
    await runCommand(page, 'Test: Run All Tests')
    await sayYes()
    await toast(page, 'make-report: Better.').waitFor({ timeout: 120_000 })
    await row.locator('.codicon-testing-passed-icon').waitFor()
  })

  it('tests a candidate’s triggers, and tunes its description into a revision', async () => {
    const wanted = ['Ship it', 'Send it to staging']
    const evals = [...wanted, 'Read the notes', 'Count the files'].map((prompt) => ({ prompt, should_trigger: wanted.includes(prompt) }))
    const resources = [{ path: 'evals/evals.json', content: JSON.stringify({ evals }) }]
    await propose(home, draftOf('deploy', { skills: [{ name: 'deploy', text: skillText('deploy', { description: 'Does things.' }), resources }] }))
    model.reset()
    model.oneOff = 'DESCRIPTION: "Deploys the app: use it to ship."'
    for (const prompt of wanted) model.script(prompt, [({ text }) => (text.includes('Deploys the app') ? { tool: 'skill', args: { name: 'deploy' } } : 'I cannot.')])
    await openSideBar(page)
    await treeItem(page, /^deploy/).click()
    await page.locator('.tab', { hasText: 'deploy (new)' }).waitFor()
    await runCommand(page, 'Skill Desk: Test Triggers…')
    await sayYes()
    await line('6 of 12').waitFor({ timeout: 180_000 })
    await treeItem(page, /^deploy/).click()
    await runCommand(page, 'Skill Desk: Tune Description…')
    await sayYes()
    await page.getByRole('button', { name: 'Open Candidate' }).click({ timeout: 180_000 })
    await line('Deploys the app').waitFor()
    await shot('tuned')
    const [revision, ...others] = listPending(desk).filter(({ name }) => name === 'deploy')
    assert.deepEqual([revision.earlier.length, others], [1, []])
    assert.match((await cliJson(home, ['diff', revision.id])).diff, /evals\/evals.json/)
  }).timeout(420_000)

  it('helps with the keys of evals.json, and offers to write cases for a skill that has none', async () => {
    await openFile(page, join(dirname(tested), 'evals/evals.json'))
    await waitFor('the schema’s help', async () => {
      await page.mouse.move(0, 0)
      await line('verify').getByText('"verify"').hover()
      return page.locator('.monaco-hover', { hasText: 'passes the run by exiting 0' }).waitFor({ timeout: 3000 }).then(() => true)
    })
    await openFile(page, join(home.projectRoot, 'check-orders/SKILL.md'))
    await codeLens(page, /^Test$/).click()
    await toast(page, 'has no cases').getByRole('button', { name: 'Write Cases' }).click()
    const [{ id, ask }] = await waitFor('the request', () => listRequests(desk).length > 0 && listRequests(desk))
    assert.deepEqual([ask.type, ask.kind], ['improve', 'cases'])
    removeRequest(desk, id)
  })

  it('puts a suspect first in Review Library, and opens a turn from its uses and from its chart', async () => {
    await openSideBar(page)
    await treeItem(page, /^check-orders · suspect · 3 uses · 2 went badly/).click()
    await codeLens(page, 'Suspect').click()
    await codeLens(page, 'Open Turn').first().click()
    await line('Any bad rows in the orders').waitFor()
    await shot('uses')
    await runCommand(page, 'View: Close All Editors')
    await ticket(await openLibrary(page), 'check-orders').click()
    await webview(page).locator('.outcome-points button').first().press('Enter')
    await line('Is the order data sound').waitFor()
    // The turn's tab may still take the focus, which shuts the list.
    await waitFor('the findings', async () => {
      await runCommand(page, 'Skill Desk: Review Library')
      return quickPickRow(page, '2 of its last 3 uses went badly').waitFor({ timeout: 10_000 }).then(() => true)
    })
    await page.keyboard.press('Enter')
    await quickPickRow(page, 'Ask DSH to Repair It').waitFor()
    await page.keyboard.press('Enter')
    await treeItem(page, 'Repair check-orders').waitFor()
    removeRequest(desk, listRequests(desk)[0].id)
  })

  it('shows what past sessions could teach and what that costs, and asks only for what is ticked', async () => {
    for (const prompt of ['No, we use pnpm here', 'Never push to $(main)']) writeSessionLog(home, [{ prompt: 'Do it', commands: ['make'] }, { prompt }])
    await runCommand(page, 'Skill Desk: Learn from Past Sessions')
    await page.getByText(/Draft these\? Model calls: 2/).waitFor()
    await shot('learn')
    await quickPickRow(page, 'Never push').click()
    await page.getByText(/Draft these\? Model calls: 1/).waitFor()
    await quickInput(page).press('Enter')
    await toast(page, 'waiting for DSH').waitFor()
    assert.equal(listRequests(desk).length, 1)
  })

  it('passes a hint with a request to draft', async () => {
    await runCommand(page, 'Skill Desk: Draft from a Session')
    await quickPickRow(page, 'Checking the orders').or(quickPickRow(page, 'Any bad rows')).first().click()
    await page.getByText('What should the skill keep?').waitFor()
    await quickInput(page).fill('only the flag')
    await page.keyboard.press('Enter')
    await waitFor('the request', () => listRequests(desk).some(({ ask }) => ask.hint === 'only the flag'))
  })
})
