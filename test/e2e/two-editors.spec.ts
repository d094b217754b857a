import assert from 'node:assert/strict'
import { existsSync, rmSync, watch } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { readJournal } from '../../core/store/journal/entry.ts'
import { findCandidate, listPending } from '../../core/library/candidate.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { statePath } from '../../core/store/desk.ts'
import { runCli } from '../support/cli.ts'
import { createDesk, draftOf, propose } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { ScriptedModel, toolSteps } from '../support/dsh/model.ts'
import { WebDsh, type WebSession } from '../support/dsh/web.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { codeLens, openSideBar, runCommand, statusItem, toast, treeItem, treeLabels } from '../support/editor/workbench.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const CHOSEN = ['by-cli-1', 'by-cli-2', 'by-left', 'by-right']
const DRAFTS = {
  'count-log-lines': 'Count the lines of rotated log files.',
  'resize-photos': 'Shrink holiday photographs for a gallery.',
  'renew-certificate': 'Replace an expiring TLS certificate on nginx.',
}

describe('two editors, the CLI and several DSH processes on one home, with spaces and Chinese in its path', () => {
  const { home, desk } = createDesk('技能 desk 共用-')
  const editors: Editor[] = []
  const hosts: WebDsh[] = []
  const sessions: WebSession[] = []
  let model: ScriptedModel
  let left: Page
  let right: Page

  const row = (page: Page, name: string) => treeItem(page, new RegExp(`^${name}( |$)`))
  const tab = (page: Page, name: string) => page.locator('.tab', { hasText: `${name} (new)` })
  const inBoth = <T>(work: (page: Page) => Promise<T>) => Promise.all([left, right].map(work))
  const entriesFor = (id: string) => [...readJournal(desk)].filter(({ candidateId }) => candidateId === id)

  /** Holds the lock until `count` processes are waiting for it, so that they really do contend. */
  async function race<T>(count: number, start: () => Promise<T>): Promise<T> {
    const ticket = writeFile(statePath(desk, 'lock', `${process.pid}-${Date.now()}-test`), '')
    const waiting = new Set<string>()
    const watcher = watch(statePath(desk, 'lock'), (_, name) => waiting.add(String(name).split('-')[0]))
    const outcome = start()
    try {
      await Promise.race([outcome.then(() => new Promise(() => undefined)), waitFor(`${count} contenders`, () => waiting.size >= count)])
    } finally {
      watcher.close()
      rmSync(ticket)
    }
    return outcome
  }

  async function openInBoth(name: string) {
    const candidate = await propose(home, draftOf(name))
    await inBoth(async (page) => {
      await row(page, name).click()
      await codeLens(page, 'Diff').waitFor()
    })
    return candidate
  }

  before(async function () {
    this.timeout(600_000)
    for (const name of CHOSEN) writeSkill(home.userRoot, name)
    model = await ScriptedModel.start()
    for (let count = 0; count < 2; count++) {
      hosts.push(await WebDsh.start({ home, model, config: { acceptFromChat: true } }))
      sessions.push(await hosts[count].createSession())
      editors.push(await startEditor({ home }))
    }
    ;[left, right] = editors.map(({ page }) => page)
    await inBoth(async (page) => {
      await statusItem(page).waitFor()
      await openSideBar(page)
    })
  })
  afterEach(() => inBoth((page) => runCommand(page, 'Notifications: Clear All Notifications')))
  after(async () => {
    await Promise.all([...editors, ...hosts].map((each) => each.stop()))
    model.stop()
  })

  it('have one winner for a candidate, and tell each loser so', async () => {
    const { id } = await openInBoth('contested')
    const [, , cli, ...chats] = await race(5, () => Promise.all([
      codeLens(left, /^Accept$/).click(),
      codeLens(right, 'Accept for Project').click(),
      runCli(home, ['reject', id]),
      ...sessions.map((session) => session.command(`/skill-desk accept ${id}`)),
    ]))
    const inEditors = await inBoth((page) => toast(page, 'contested').locator('.notification-list-item-message').innerText())
    const answers = [...inEditors, cli.stdout + cli.stderr, ...chats.map(({ text }) => text)]

    const outcome = findCandidate(desk, id).settled.as
    assert.equal(answers.filter((answer) => answer.includes(`contested is already ${outcome}.`)).length, 4, answers.join('\n'))
    assert.equal(answers.filter((answer) => /(Accepted|Rejected) contested/.test(answer)).length, 1, answers.join('\n'))
    assert.equal(entriesFor(id).length, 1)
    const written = [home.userRoot, home.projectRoot].filter((root) => existsSync(join(root, 'contested')))
    assert.equal(written.length, outcome === 'accepted' ? 1 : 0)
    await inBoth((page) => tab(page, 'contested').waitFor({ state: 'detached' }))
  })

  it('tell a person why the candidate that they were reading has gone', async () => {
    await openInBoth('taken')
    await codeLens(left, /^Accept$/).click()
    await toast(right, 'taken was accepted elsewhere while you had it open.').waitFor()
    await tab(right, 'taken').waitFor({ state: 'detached' })
    await toast(left, 'Accepted taken.').waitFor()
    assert.equal(await toast(left, 'elsewhere').count(), 0)
  })

  it('lose no selection change or journal entry, and every DSH injects what all of them chose', async () => {
    const { id: rejected } = await propose(home, draftOf('unwanted'))
    const { id: accepted } = await propose(home, draftOf('wanted'))
    await inBoth((page) => row(page, 'wanted').waitFor())
    await race(6, () => Promise.all([
      row(left, 'by-left').getByRole('checkbox').click(),
      row(right, 'by-right').getByRole('checkbox').click(),
      runCli(home, ['inject', 'add', 'by-cli-1']),
      runCli(home, ['inject', 'add', 'by-cli-2']),
      sessions[0].command(`/skill-desk reject ${rejected}`),
      sessions[1].command(`/skill-desk accept ${accepted}`),
    ]))
    await waitFor('the selection', () => (assert.deepEqual(readSelection(desk).skills.map(({ name }) => name).sort(), CHOSEN), true))
    assert.deepEqual([rejected, accepted].map((id) => entriesFor(id).map(({ action }) => action)), [['reject'], ['accept']])
    assert.deepEqual([...readJournal(desk)].map(({ id }) => id), [4, 3, 2, 1])
    for (const session of sessions) {
      const [{ system }] = await session.prompt('Say hello.')
      assert.deepEqual(CHOSEN.filter((name) => system.includes(`Steps of ${name}.`)), CHOSEN)
    }
  })

  it('show the same tree after three DSH processes have drafted at once', async () => {
    const tasks = Object.values(DRAFTS)
    const unanswered = Object.entries(DRAFTS)
    model.oneOff = ({ text }) => {
      const [[name, description]] = unanswered.splice(unanswered.findIndex(([, task]) => text.includes(task)), 1)
      return skillText(name, { description, body: description })
    }
    await Promise.all([
      ...sessions.map((session, at) => session.prompt(tasks[at], toolSteps())),
      runHeadless({ home, model, prompt: tasks[2], steps: toolSteps() }),
    ])
    await waitFor('the drafts', () => (assert.deepEqual(listPending(desk).map(({ name }) => name).sort(), Object.keys(DRAFTS).sort()), true))
    await waitFor('both trees to agree with the disk', async () => {
      // Each editor brings its ages up to date on a clock of its own.
      const [ours, theirs] = await inBoth(async (page) => (await treeLabels(page)).map((label) => label.replace(/ · (just now|\d+m ago)/, '')))
      assert.deepEqual(ours, theirs)
      const namesOf = (pattern: RegExp) => ours.filter((label) => pattern.test(label)).map((label) => label.split(' ')[0])
      assert.deepEqual(namesOf(/ · new/), listPending(desk).map(({ name }) => name))
      assert.deepEqual(namesOf(/ · injected/), CHOSEN)
      assert.deepEqual(namesOf(/^(taken|wanted|unwanted)/), ['taken', 'wanted'])
      return true
    })
  })
})
