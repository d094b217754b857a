import assert from 'node:assert/strict'
import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { basename, dirname, join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { readPlugins } from '../../core/library/activity/plugin-status.ts'
import { markSkill } from '../../core/library/skills/records.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { LINE_ROUTE } from '../../dsh-plugin/web/protocol.ts'
import { runCli } from '../support/cli.ts'
import { createDesk, draftOf, propose } from '../support/desk.ts'
import { isOld } from '../support/dsh/hosts.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { onlyOn } from '../support/dsh/suite.ts'
import { WebDsh, type WebSession } from '../support/dsh/web.ts'
import { launchBrowser } from '../support/editor/browser.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('the line under DSH Web’s composer, with the plugin installed by Connect', () => {
  const { home, desk } = createDesk()
  let model: ScriptedModel
  let dsh: WebDsh
  let session: WebSession
  let browser: Browser
  let page: Page
  const line = () => page.locator('[data-skill-desk="line"]')
  const shows = (text: string) => waitFor(text, async () => (assert.equal(await line().textContent(), `Skill Desk: ${text}`), true))

  before(async () => {
    assert.equal((await runCli(home, ['connect'])).code, 0)
    model = await ScriptedModel.start()
    dsh = await WebDsh.start({ home, model, mount: 'none' })
    session = await dsh.createSession()
    await session.prompt('Say hello', [{ tool: 'skill', args: { name: 'nothing' } }])
    browser = await launchBrowser()
    page = await browser.newPage({ locale: 'en-US' })
    await page.goto(dsh.loginUrl)
    await page.getByRole('button', { name: 'Continue' }).click()
    await page.getByText('Ungrouped').click()
    await page.getByText('Scripted session').first().click()
  })
  after(async () => {
    await browser?.close()
    await dsh?.stop()
    model.stop()
  })

  it('follows the selection, the session’s project, the queue and the tools', async () => {
    await shows('No skills injected · 0 pending')
    await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'tidy-logs') }, { path: writeSkill(home.projectRoot, 'house-style') }] })
    await propose(home, draftOf('waiting'))
    await shows('tidy-logs, house-style · each-prompt · 1 pending')
    writeFile(join(dirname(writeSkill(home.userRoot, 'counter')), 'plugin.js'), 'return { apply() {} }')
    await changeSelection(desk, { add: [{ name: 'nowhere' }], mode: 'each-prompt' })
    await shows('tidy-logs, house-style, nowhere · each-prompt · 1 unresolved · 1 pending · 1 tool awaiting approval')
    const details = /tidy-logs: ready, about \d+ tokens[^]*nowhere: unknown/
    await waitFor('the details', async () => (assert.match(await line().getAttribute('title') ?? '', details), true))
  })

  it('names what a conversation was given in start-only, and the selection on the screen for a new one', async () => {
    await session.prompt('Carry on')
    await changeSelection(desk, { remove: ['house-style', 'nowhere'], mode: 'start-only' })
    await line().getByText('tidy-logs, house-style · start-only · new sessions get other skills').waitFor()
    await dsh.api.addWorkspace(home.workspace)
    await page.getByText(basename(home.workspace), { exact: true }).first().waitFor()
    await page.getByRole('button', { name: /^New session/i }).first().click()
    await line().getByText(/: tidy-logs · start-only · 1 pending/).waitFor()
    await page.getByText('Scripted session').first().click()
    await changeSelection(desk, { add: [{ path: join(home.projectRoot, 'house-style/SKILL.md') }, { name: 'nowhere' }], mode: 'each-prompt' })
  })

  it('names what the picker loaded for the latest turn', async () => {
    await markSkill(desk, writeSkill(home.userRoot, 'letterhead', { description: 'Print on the embossed letterhead.' }), { loadWhenRelevant: true })
    model.queue('{"load": [{"id": "s1", "reason": "It fits."}]}')
    await session.prompt('Print on the embossed letterhead')
    await line().getByText('picked letterhead').waitFor()
    await session.prompt('Thanks')
    await line().getByText('picked letterhead').waitFor({ state: 'detached' })
  })

  onlyOn('0.2', () => {
    it('leaves DSH’s own counters whole', async () => {
      const cut = await page.locator('[data-composer-stat] span').evaluateAll((labels) => labels.map((label) => label.scrollWidth > label.clientWidth + 1))
      assert.deepEqual([...new Set(cut)], [false])
    })

    it('is on the Plugins page by name, with its icon and a switch that works by keyboard and that Doctor knows of', async () => {
      const toggle = page.getByRole('switch', { name: 'Enable Skill Desk' })
      const offersSearch = async () => (await (await dsh.createSession()).prompt('Hello'))[0]!.toolNames.includes('skill_search')
      const { meta } = (await dsh.api.call<{ name: string; meta }[]>('pluginManager/listBundles', {})).find(({ name }) => name === 'dsh-skill-desk')!
      assert.deepEqual([meta.title.en, meta.icon.slice(0, 14), meta.error], ['Skill Desk', 'data:image/png', undefined])
      await page.getByRole('button', { name: 'Plugins' }).click()
      for (const isOn of [false, true, false, true]) {
        await toggle.and(page.locator(':enabled')).press('Space')
        await waitFor('the switch to act', () => readPlugins(desk).length === Number(isOn))
        const { code, stdout } = await runCli(home, ['doctor'])
        assert.deepEqual([await offersSearch(), code, stdout.includes('switched off in the profile "web"')], [isOn, isOn ? 0 : 1, !isOn])
      }
      await page.getByRole('treeitem', { name: /Scripted session/ }).first().click()
    })
  })

  it('follows DSH Web to Chinese, without a reload', async () => {
    if (!isOld()) await page.getByRole('button', { name: 'Account menu' }).click()
    await page.getByRole(isOld() ? 'button' : 'menuitem', { name: 'Settings' }).click()
    await page.getByRole('button', { name: 'English' }).click()
    await page.getByText('中文').click()
    await waitFor('Chinese', async () => (assert.match(await line().textContent() ?? '', /each-prompt · 1 个未解析 · 1 个待审/), true))
    assert.match(await line().getAttribute('title') ?? '', /nowhere: unknown\. \p{sc=Han}/u)
    assert.match((await (await dsh.fetch(LINE_ROUTE)).json()).parts.join(), /1 pending/, 'a program still gets English')
  })

  const cases: [string, string, (own: URL) => Record<string, string>, number][] = [
    ['its own page', 'GET', ({ origin }) => ({ origin }), 200],
    // DSH 0.1 has no login, and in 0.2 one holds for a single address.
    ['a caller that is not logged in', 'GET', () => ({ cookie: '' }), isOld() ? 200 : 401],
    ['localhost', 'GET', ({ port }) => ({ host: `localhost:${port}` }), isOld() ? 200 : 401],
    ['another Host', 'GET', ({ port }) => ({ host: `other.example:${port}` }), 403],
    ['a Host that only starts like loopback', 'GET', () => ({ host: '127.0.0.1.other.example' }), 403],
    ['another Origin', 'GET', () => ({ origin: 'http://other.example' }), 403],
    ['the Origin of another local port', 'GET', () => ({ origin: 'http://127.0.0.1:1' }), 403],
    ['an opaque Origin', 'GET', () => ({ origin: 'null' }), 403],
    ['a cross-site fetch', 'GET', () => ({ 'sec-fetch-site': 'cross-site' }), 403],
    ['a write', 'POST', () => ({}), 405],
  ]
  for (const [title, method, headers, status] of cases) {
    it(`answers ${status} to ${title}`, async () => {
      const own = new URL(LINE_ROUTE, dsh.url)
      const [response] = await once(request(own, { method, headers: { cookie: dsh.cookie, ...headers(own) } }).end(), 'response') as [IncomingMessage]
      assert.equal(response.resume().statusCode, status)
    })
  }
})
