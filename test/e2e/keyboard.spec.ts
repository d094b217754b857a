import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { logActivity } from '../../core/library/activity/log-activity.ts'
import { leaveRequest, removeRequest } from '../../core/library/activity/requests.ts'
import { findCandidate, listPending } from '../../core/library/candidate.ts'
import { rejectCandidate } from '../../core/features/review/settle.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { cliJson, runCli } from '../support/cli.ts'
import { createDesk, draftOf, propose, read, rejectAllPending, updateOf } from '../support/desk.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { openLibrary } from '../support/editor/library.ts'
import { codeLens, dialogButton, openFile, openSideBar, quickInput, quickPickRow, runCommand, statusItem, toast, treeItem } from '../support/editor/workbench.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const KEYS = { accepted: 'ControlOrMeta+Alt+Enter', rejected: 'Shift+Alt+Backspace' }

describe('deciding by keyboard, and what the editor says', () => {
  const { home, desk } = createDesk()
  let editor: Editor
  let page: Editor['page']
  const fateOf = ({ id }: { id: string }) => findCandidate(desk, id)!.settled?.as
  const line = (text: RegExp) => page.locator('.view-line', { hasText: text }).last()

  async function queue(prefix: string, count: number) {
    const candidates = []
    for (let index = 0; index < count; index++) candidates.push(await propose(home, draftOf(`${prefix}-${index}`)))
    await treeItem(page, new RegExp(`^Pending ${count}`)).waitFor()
    await open(`${prefix}-0`)
    return candidates
  }

  async function open(name: string) {
    await treeItem(page, new RegExp(`^${name} · (new|update)`)).click({ position: { x: 60, y: 10 } })
    await page.locator('.tab.active', { hasText: `${name} (` }).waitFor()
    await codeLens(page, 'Reject').waitFor()
  }

  before(async () => {
    editor = await startEditor({ home, browser: { viewport: { width: 1400, height: 1200 } } })
    page = editor.page
    await statusItem(page).waitFor()
    await openSideBar(page)
  })
  afterEach(async () => {
    await rejectAllPending(desk)
    await statusItem(page).getByText('0 pending').waitFor()
    await page.keyboard.press('Escape')
    for (const command of ['View: Close All Editors', 'Notifications: Clear All Notifications']) await runCommand(page, command)
  })
  after(() => editor?.stop())

  it('acts on the row that has the focus, and not on the one that is open', async () => {
    const candidates = await queue('row', 4)
    for (const key of ['ArrowDown', 'ArrowDown', 'Delete']) await page.keyboard.press(key)
    await waitFor('the decision', () => candidates.some(fateOf))
    await page.locator('.monaco-list-row.focused', { hasText: 'row-3' }).waitFor()
    await page.keyboard.press(KEYS.accepted)
    await waitFor('the next', () => fateOf(candidates[3]))
    assert.deepEqual(candidates.map(fateOf), [undefined, undefined, 'rejected', 'accepted'])
  })

  for (const place of ['diff', 'tree']) {
    it(`clears twenty candidates in the ${place} at four keys a second`, async () => {
      const candidates = await queue(place, 20)
      if (place === 'diff') await line(/Steps\sof/).click()
      const fates = [...'araarrraraaaarrarrra'].map((letter) => (letter === 'a' ? 'accepted' : 'rejected'))
      for (const fate of fates) await Promise.all([page.keyboard.press(KEYS[fate]), sleep(250)])
      await waitFor('an empty queue', () => listPending(desk).length === 0)
      assert.deepEqual(candidates.map(fateOf), fates)
    })

    it(`decides once in the ${place} while a key is held`, async () => {
      const candidates = await queue(`held-${place}`, 3)
      if (place === 'diff') await line(/Steps\sof/).click()
      for (const key of ['Shift', 'Alt', 'Backspace']) await page.keyboard.down(key)
      await sleep(500)
      for (let repeat = 0; repeat < 20; repeat++) await Promise.all([page.keyboard.down('Backspace'), sleep(33)])
      for (const key of ['Backspace', 'Alt', 'Shift']) await page.keyboard.up(key)
      await sleep(1000)
      await page.keyboard.press(KEYS.accepted)
      await waitFor('the accept', () => candidates.map(fateOf).includes('accepted'))
      assert.deepEqual(candidates.map(fateOf), ['rejected', 'accepted', undefined])
    })
  }

  it('keeps an unsaved edit of the skill when its update is accepted', async () => {
    const path = writeSkill(home.userRoot, 'typed', { body: 'First.\n\nMiddle.\n\nLast.' })
    const update = await propose(home, updateOf(path, read(path).replace('Last.', 'Last, updated.')))
    await openFile(page, path)
    await line(/^First/).click()
    await page.keyboard.press('End')
    await page.keyboard.insertText(' Typed.')
    await open('typed')
    await codeLens(page, /^Accept$/).click()
    await waitFor('the accept', () => fateOf(update))
    await line(/Last,\supdated/).waitFor()
    await page.keyboard.press('ControlOrMeta+S')
    assert.match(read(path), /First\. Typed\.[^]*Last, updated/)
  })

  it('carries an unsaved edit of a candidate into its revision', async () => {
    const text = skillText('revised', { body: 'First.\n\nMiddle.\n\nLast.' })
    const first = await propose(home, draftOf('revised', { skills: [{ name: 'revised', text }] }))
    await open('revised')
    await line(/^First/).click()
    await page.keyboard.press('End')
    await page.keyboard.insertText(' Typed.')
    await page.locator('.tab.dirty').waitFor()
    const { file } = await propose(home, draftOf('revised', { origin: 'revised', revises: first.id, skills: [{ name: 'revised', text: text.replace('Last.', 'Last, revised.') }] }))
    await line(/Last,\srevised/).waitFor()
    assert.match(read(file), /First\. Typed\.[^]*Last, revised/)
  })

  it('says that the model declined a revision, and shows why a candidate was rejected', async () => {
    const { id } = await propose(home, draftOf('declined'))
    const request = await leaveRequest(desk, { type: 'revise', candidateId: id, instruction: 'Shorter' })
    logActivity(desk, { outcome: 'model-skipped', detail: 'It is short already.', skills: ['declined'], candidateId: id, requestId: request.id })
    removeRequest(desk, request.id)
    await toast(page, /declined: .*It is short already/).waitFor()
    await rejectCandidate(desk, id, 'Too narrow')
    await runCommand(page, 'Skill Desk: Show Rejected Candidates')
    await quickPickRow(page, 'Too narrow').click()
    await page.locator('.codelens-decoration', { hasText: /Rejected.*Too\snarrow/ }).waitFor()
  })

  it('asks before a secret goes into the project', async () => {
    await propose(home, draftOf('leaky', { origin: 'imported', evidence: [], skills: [{ name: 'leaky', text: skillText('leaky', { body: 'DB_PASSWORD=gravelpony88' }) }] }))
    await open('leaky')
    assert.equal(await codeLens(page, 'Keep for Session').count(), 0)
    await codeLens(page, 'Accept for Project').click()
    await page.locator('.monaco-dialog-box', { hasText: /SKILL\.md:6/ }).waitFor()
    assert.ok(!existsSync(join(home.projectRoot, 'leaky')))
    await dialogButton(page, 'Accept Anyway').click()
    await waitFor('the accept', () => existsSync(join(home.projectRoot, 'leaky')))
  })

  it('changes nothing when it refuses a rename', async () => {
    const path = writeSkill(home.projectRoot, 'scripted', { body: '[a](scripts/a.sh)' })
    const text = read(path)
    const scripts = ['a', 'b'].map((name) => writeFile(join(path, `../scripts/${name}.sh`), name))
    await openFile(page, path)
    for (const [name, message] of [['scripts/b.sh', 'already exists'], ['../x.sh', 'cannot be the path']]) {
      await line(/scripts/).click({ position: { x: 60, y: 8 } })
      await waitFor('the rename box', async () => (await page.keyboard.press('F2'), await page.locator('.rename-input').waitFor({ timeout: 2000 }), true))
      await page.locator('.rename-input').fill(name)
      await page.keyboard.press('Enter')
      await toast(page, message).waitFor()
    }
    assert.deepEqual([await page.locator('.tab.dirty').count(), read(path), scripts.map(read)], [0, text, ['a', 'b']])
  })

  it('goes on completing a path after its folder, and offers each file once', async () => {
    const path = writeSkill(home.projectRoot, 'completing', { body: 'Run' })
    writeFile(join(path, '../scripts/only.sh'), '')
    await openFile(page, path)
    const offered = (name: string) => page.locator('.suggest-widget.visible .monaco-list-row', { hasText: name })
    for (const opening of [' `scr', ' [a](scr']) {
      await line(/^Run/).click()
      await page.keyboard.press('End')
      await page.keyboard.insertText(opening)
      await waitFor('the folder', async () => (await page.keyboard.press('Control+Space'), await offered('scripts/').waitFor({ timeout: 2000 }), true))
      await offered('scripts/').click()
      await offered('only.sh').waitFor()
      await runCommand(page, 'File: Revert File')
    }
  })

  it('exports the skill whose name is typed', async () => {
    await runCommand(page, 'Skill Desk: Export Skills')
    await quickPickRow(page, 'completing').waitFor()
    await quickInput(page).fill('scripted')
    await quickPickRow(page, 'completing').waitFor({ state: 'hidden' })
    await page.keyboard.press('Enter')
    await waitFor('the save dialog', async () => (await quickInput(page).inputValue()).endsWith('scripted.zip'))
  })

  it('has the error in Problems when a skill is broken on disk after it was renamed and closed', async () => {
    await openFile(page, writeSkill(home.userRoot, 'old-name'))
    await runCommand(page, 'Skill Desk: Rename Skill')
    await page.locator('.quick-input-title', { hasText: 'Rename Skill' }).waitFor()
    await quickInput(page).fill('new-name')
    await page.keyboard.press('Enter')
    await toast(page, 'Renamed old-name to new-name').waitFor()
    await runCommand(page, 'View: Close All Editors')
    writeFile(join(home.userRoot, 'new-name/SKILL.md'), '---\nname: new-name\n---\n')
    await runCommand(page, 'Skill Desk: Check Library')
    await page.locator('.markers-panel .monaco-list-row', { hasText: 'it has no description' }).waitFor()
  })

  it('ticks a typed name, says that DSH is not connected, and follows Connect and Disconnect', async () => {
    writeSkill(home.userRoot, 'letterhead')
    await statusItem(page).getByText('Not connected').waitFor()
    await statusItem(page).click()
    await quickInput(page).fill('letterhead')
    await quickPickRow(page, /letterhead.*about \d+ tokens/).waitFor()
    await page.keyboard.press('Enter')
    await toast(page, 'Not connected to DSH').waitFor()
    await toast(page, 'Not connected to DSH').getByRole('button', { name: 'Connect to DSH' }).click()
    await statusItem(page).getByText(/^\s*letterhead · each-prompt/).waitFor()
    await runCli(home, ['disconnect'])
    await statusItem(page).getByText('Not connected').waitFor()
    await treeItem(page, /^Not connected/).waitFor()
    assert.equal((await cliJson(home, ['inject', 'list'])).connected, false)
  })

  it('says that a disabled skill is no longer injected', async () => {
    await openFile(page, join(home.userRoot, 'letterhead/SKILL.md'))
    await runCommand(page, 'Skill Desk: Disable')
    await toast(page, 'No longer injected: letterhead.').waitFor()
    assert.deepEqual(readSelection(desk).skills, [])
  })

  it('searches the Library in the order of the CLI, across shelves', async () => {
    writeSkill(home.userRoot, 'postmortem', { description: 'Blameless postmortem template.' })
    writeSkill(home.projectRoot, 'incident-mail', { description: 'Write to customers after an incident.' })
    writeSkill(home.userRoot, 'incident-postmortem', { description: 'Write a postmortem after an incident.' })
    const query = 'write a postmortem after an incident'
    const names = (await cliJson(home, ['search', query])).map(({ name }) => name)
    assert.deepEqual([names.length, names[0]], [3, 'incident-postmortem'])
    const library = await openLibrary(page)
    await library.getByRole('searchbox').fill(query)
    await waitFor('the order', async () => (assert.deepEqual(await library.locator('.ticket-name').allTextContents(), names), true))
  })
})
