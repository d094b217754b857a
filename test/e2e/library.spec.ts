import assert from 'node:assert/strict'
import { existsSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { FrameLocator, Locator } from 'playwright-core'
import { previewCatalog } from '../../core/features/offering/catalog/preview.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { moveSkill } from '../../core/features/shelves/move.ts'
import { baseAt, createDesk, draftOf, propose, read, updateOf } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { type Editor, startEditor } from '../support/editor/editor.ts'
import { chooseTheme, openLibrary, ticket } from '../support/editor/library.ts'
import { runCommand, toast } from '../support/editor/workbench.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const WIDE = { width: 1500, height: 1100 }
const MARKUP = '<img src=x onerror=alert(1)> [run](command:workbench.action.closeAllEditors) <b>bold</b>'

describe('the Library, in the packaged extension', () => {
  const { home, desk } = createDesk()
  let editor: Editor
  let library: FrameLocator

  const details = () => library.getByRole('tabpanel', { name: 'Details' })
  const search = () => library.getByRole('searchbox')
  const shownNames = () => library.locator('.ticket-name').allTextContents()
  const shows = (...names: string[]) => waitFor(`the tickets ${names}`, async () => String(await shownNames()) === String(names))
  const labelled = (card: Locator, label: RegExp) => waitFor(`the label ${label}`, async () => label.test(await card.getAttribute('aria-label') ?? ''))
  const choose = async (name: string) => {
    await ticket(library, name).click()
    await details().getByRole('heading', { name, exact: true }).waitFor()
  }

  before(async () => {
    editor = await startEditor({ home, settings: { 'workbench.editor.useModal': 'off' }, browser: { viewport: WIDE } })
    library = await openLibrary(editor.page)
  })
  after(() => editor?.stop())

  it('says what to do next while it is empty, and connects from there', async () => {
    await library.getByText('The shelves are bare for now.').waitFor()
    await library.getByText('Not connected to DSH').waitFor()
    await library.getByRole('button', { name: 'Connect to DSH' }).click()
    await library.getByText('Not connected to DSH').waitFor({ state: 'detached' })
    await library.getByRole('button', { name: 'Connect to DSH' }).waitFor({ state: 'detached' })
    await runCommand(editor.page, 'Notifications: Clear All Notifications')
  })

  it('shows each skill on its shelf, with state, uses and cost, as the files change', async () => {
    writeSkill(home.userRoot, 'commit-style', { description: 'House rules for commit messages.' })
    writeSkill(home.userRoot, 'weekly-report', { description: '汇总本周的提交，写成周报。' })
    writeSkill(home.projectRoot, 'deploy', { description: 'Ship the shop.', body: 'Drain the kubernetes node first.' })
    writeFile(join(home.userRoot, 'rotate-logs/SKILL.md'), '---\nname: rotate-logs\ndescription: Tidy logs: zip them\n---\nSteps.\n')
    await acceptCandidate(desk, (await propose(home, draftOf('private-notes'))).id, { destination: { shelf: 'session', sessionId: 'session-1' } })
    await propose(home, draftOf('sum-csv'))

    await shows('sum-csv', 'private-notes', 'deploy', 'commit-style', 'rotate-logs', 'weekly-report')
    assert.deepEqual(await library.locator('.shelf .plaque').allTextContents(), ['Pending1', 'Session1', 'Project1', 'User3'])
    await labelled(ticket(library, 'deploy'), /^deploy, Project, workspace, Ready, never used, ≈\d+ tokens$/)
    await labelled(ticket(library, 'rotate-logs'), /User, Broken/)
  })

  for (const [query, name] of [['kubernetes', 'deploy'], ['mmit-sty', 'commit-style'], ['周报', 'weekly-report'], ['sum csv', 'sum-csv']]) {
    it(`finds ${name} as "${query}" is typed`, async () => {
      await search().fill('')
      await search().pressSequentially(query)
      await waitFor(`${name} as the best match`, async () => (await shownNames())[0] === name && (await shownNames()).length <= 2)
    })
  }

  it('filters by state and by shelf, and offers a way out of no match', async () => {
    await search().fill('')
    await library.getByRole('combobox', { name: 'State' }).selectOption('Broken')
    await shows('rotate-logs')
    await library.getByRole('button', { name: /^Project/ }).click()
    await library.getByRole('button', { name: 'Show All Skills' }).click()
    await shows('sum-csv', 'private-notes', 'deploy', 'commit-style', 'rotate-logs', 'weekly-report')
  })

  it('injects through the tree’s command, and the cost bar follows', async () => {
    await choose('commit-style')
    await details().getByRole('button', { name: /^Inject/ }).click()
    await labelled(ticket(library, 'commit-style'), /Injected/)
    assert.deepEqual(readSelection(desk).skills.map(({ name }) => name), ['commit-style'])
    await library.locator('.track .injected').waitFor()
    const { stockTokens } = await previewCatalog(desk, { cwd: home.workspace })
    await library.locator('.cost-row', { hasText: 'Stock DSH' }).getByText(`≈${stockTokens.toLocaleString('en')}`).waitFor()
  })

  it('tells what a real DSH turn injected and loaded, and why nothing was drafted', async () => {
    const model = await ScriptedModel.start()
    const steps = [{ tool: 'skill_load', args: { name: 'deploy' } }, { text: 'Done.' }]
    await runHeadless({ home, model, prompt: 'Put it live', steps, mount: 'none' }).finally(() => model.stop())

    await library.getByRole('tab', { name: 'Timeline' }).click()
    const turn = library.locator('.timeline > li', { hasText: 'Put it live' })
    await turn.locator('[data-kind="injected"]', { hasText: 'commit-style' }).waitFor()
    await turn.locator('[data-kind="not-drafted"]', { hasText: /tool calls/ }).waitFor()
    await turn.locator('[data-kind="loaded"]').getByRole('button', { name: 'deploy' }).click()
    await details().getByRole('img', { name: /: 1 use$/ }).waitFor()
    await library.getByText('It was used once, today.').waitFor()
  })

  it('shows where a merged skill came from, its lineage and its versions', async () => {
    const sources = ['back-up', 'apply-sql'].map((name) => baseAt(writeSkill(home.userRoot, name)))
    await acceptCandidate(desk, (await propose(home, draftOf('migrate', { kind: 'merge', sources }))).id)
    const path = join(home.userRoot, 'migrate/SKILL.md')
    await acceptCandidate(desk, (await propose(home, updateOf(path, `${read(path)}Then check.\n`))).id)

    await ticket(library, 'migrate, User').click()
    await details().getByText('Drafted from “Do migrate”').waitFor()
    await details().getByText('v2').waitFor()
    assert.deepEqual(await details().getByRole('list', { name: 'Came from' }).locator('.mention').allTextContents(), ['back-up', 'apply-sql'])
    await library.getByText('This one grew out of 2 other skills, and you accepted it today.').waitFor()
  })

  it('keeps a card chosen when it moves shelf, apart from a new skill in its old place', async () => {
    await moveSkill(desk, join(home.userRoot, 'migrate/SKILL.md'), { shelf: 'project', cwd: home.workspace })
    await labelled(library.getByRole('option', { selected: true }).and(library.locator('.ticket')), /^migrate, Project/)
    const namesake = writeSkill(home.userRoot, 'migrate')
    await waitFor('two tickets', async () => await ticket(library, 'migrate').count() === 2)
    await labelled(ticket(library, 'migrate').last(), /^migrate, User, Hidden/)
    rmSync(namesake)
  })

  it('shows HTML and command links as text, and lets the page reach no address', async () => {
    const task = `Task ${MARKUP}`
    const evidence = [{ at: new Date().toISOString(), sessionId: 'session-2', task }]
    await propose(home, draftOf('marked', { reason: MARKUP, evidence, skills: [{ name: 'marked', text: skillText('marked', { description: MARKUP }) }] }))
    writeFile(join(home.userRoot, 'odd/SKILL.md'), `---\nname: "<i>odd</i>"\ndescription: ${JSON.stringify(MARKUP)}\n---\n`)

    for (const name of ['marked', '<i>odd</i>']) {
      await choose(name)
      assert.equal(await details().locator('.purpose').textContent(), MARKUP)
      assert.equal(await ticket(library, name).locator('.ticket-summary').textContent(), MARKUP)
      assert.equal(await ticket(library, name).locator('.ticket-name').getAttribute('title'), name)
      assert.equal(await library.locator('img, a').count(), 0)
    }
    const refused = await library.locator('body').evaluate((_, ownEditor) => new Promise((resolve) => {
      document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective))
      fetch(ownEditor).then(() => resolve('nothing'), () => undefined)
    }), editor.server.url)
    assert.equal(refused, 'connect-src')
  })

  it('accepts a candidate through the tree’s command', async () => {
    await choose('sum-csv')
    await details().getByRole('button', { name: 'Accept', exact: true }).click()
    await toast(editor.page, 'Accepted sum-csv').waitFor()
    assert.ok(existsSync(join(home.userRoot, 'sum-csv/SKILL.md')))
    await runCommand(editor.page, 'Notifications: Clear All Notifications')
    await openLibrary(editor.page)
    await labelled(ticket(library, 'sum-csv'), /^sum-csv, User/)
  })

  it('works from the keyboard, and tells a screen reader which card is chosen', async () => {
    const { keyboard } = editor.page
    await library.getByRole('tab', { name: 'Timeline' }).click()
    await keyboard.press('/')
    await waitFor('the search box', () => search().evaluate((box) => box === document.activeElement))
    for (const key of ['ArrowDown', 'End']) await keyboard.press(key)
    await details().getByRole('heading', { name: 'weekly-report' }).waitFor()
    await keyboard.press('ArrowLeft')
    await details().getByRole('heading', { name: 'sum-csv' }).waitFor()
    assert.equal(await library.getByRole('listbox').getAttribute('aria-activedescendant'), await ticket(library, 'sum-csv').getAttribute('id'))

    await keyboard.press('Enter')
    await editor.page.locator('.monaco-editor', { hasText: 'Steps of sum-csv.' }).waitFor()
    await openLibrary(editor.page)
  })

  it('says so when a looping link keeps every skill from DSH', async () => {
    const loop = join(home.userRoot, 'loop')
    symlinkSync(loop, loop)
    writeSkill(home.userRoot, 'commit-style')
    await library.getByRole('alert').getByText('is a link that loops').waitFor()
    rmSync(loop)
  })

  it('moves Mira through eight frames, and stills her under reduced motion', async () => {
    const mira = library.locator('.mira')
    const frames = await mira.evaluate((element) => {
      const [loop] = element.getAnimations({ subtree: true })
      const duration = Number(loop.effect!.getComputedTiming().duration)
      return new Set(Array.from({ length: 200 }, (_, step) => {
        loop.currentTime = duration * step / 200
        return getComputedStyle(element, '::before').translate
      })).size
    })
    assert.equal(frames, 8)
    await editor.page.emulateMedia({ reducedMotion: 'reduce' })
    await waitFor('her to stand still', () => mira.evaluate((element) => element.getAnimations({ subtree: true }).length === 0))
  })

  it('has Mira step aside in a narrow panel, and leave when she is turned off', async () => {
    const mira = library.locator('.mira')
    await editor.page.setViewportSize({ width: 760, height: 800 })
    await mira.waitFor({ state: 'hidden' })
    assert.ok(await library.locator('body').evaluate((body) => body.scrollWidth <= body.clientWidth), 'nothing sticks out')
    await editor.page.setViewportSize(WIDE)
    await mira.waitFor()

    await runCommand(editor.page, 'Preferences: Open User Settings')
    await editor.page.locator('.settings-editor .suggest-input-container').click()
    await editor.page.keyboard.insertText('@id:skillDesk.library.showMira')
    await editor.page.getByRole('checkbox', { name: 'skillDesk.library.showMira' }).click()
    await openLibrary(editor.page)
    await mira.waitFor({ state: 'hidden' })
  })

  for (const [theme, kind] of [
    ['Skill Desk Paper', 'vscode-light'], ['Skill Desk Ink', 'vscode-dark'],
    ['Dark High Contrast', 'vscode-high-contrast'], ['Light High Contrast', 'vscode-high-contrast-light'],
  ]) {
    it(`keeps all text at a contrast of 4.5 or more in ${theme}`, async () => {
      await chooseTheme(editor.page, theme)
      await library.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor()
      await choose('deploy')
      assert.deepEqual(await library.locator('body').evaluate(faintTexts), [])
    })
  }

  it('comes back after the window is reloaded', async () => {
    // The browser's own reload may come before the workbench has saved which editors are open.
    await Promise.all([editor.page.waitForEvent('load'), runCommand(editor.page, 'Developer: Reload Window')])
    await ticket(library, 'deploy').waitFor()
  })
})

/** The texts whose WCAG contrast with the nearest painted background is too low. It runs in the page. */
function faintTexts(body: HTMLElement): string[] {
  const luminance = (colour: string) => colour.match(/[\d.]+/g)!.slice(0, 3)
    .map((part) => Number(part) / 255).map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    .reduce((sum, part, channel) => sum + part * [0.2126, 0.7152, 0.0722][channel], 0.05)
  const behind = (element: Element): string => {
    const { backgroundColor } = getComputedStyle(element)
    return backgroundColor === 'rgba(0, 0, 0, 0)' ? behind(element.parentElement!) : backgroundColor
  }
  return [...body.querySelectorAll(':not(script, option)')]
    .filter((element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim()))
    .filter((element) => {
      const [text, background] = [getComputedStyle(element).color, behind(element)].map(luminance)
      return Math.max(text / background, background / text) < 4.5
    })
    .map((element) => element.textContent)
}
