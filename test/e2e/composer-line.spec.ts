import assert from 'node:assert/strict'
import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { dirname, join } from 'node:path'
import type { Browser, Page } from 'playwright-core'
import { changeSelection } from '../../core/selection/change-selection.ts'
import { LINE_ROUTE } from '../../dsh-plugin/web/protocol.ts'
import { runCli } from '../support/cli.ts'
import { createDesk, draftOf, propose } from '../support/desk.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { launchBrowser } from '../support/editor/browser.ts'
import { writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('the line under DSH Web’s composer, with the plugin installed by Connect', () => {
  const { home, desk } = createDesk()
  let model: ScriptedModel
  let dsh: WebDsh
  let browser: Browser
  let page: Page
  const line = () => page.locator('[data-skill-desk="line"]')
  const shows = (text: string) => waitFor(text, async () => (assert.equal(await line().textContent(), `Skill Desk: ${text}`), true))

  before(async () => {
    assert.equal((await runCli(home, ['connect'])).code, 0)
    model = await ScriptedModel.start()
    dsh = await WebDsh.start({ home, model, mount: 'none' })
    await (await dsh.createSession()).prompt('Say hello')
    browser = await launchBrowser()
    page = await browser.newPage({ locale: 'en-US' })
    await page.goto(dsh.url)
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
    await changeSelection(desk, { add: [{ name: 'nowhere' }], mode: 'start-only' })
    await shows('tidy-logs, house-style, nowhere · start-only · 1 unresolved · 1 pending · 1 tool awaiting approval')
    const details = /tidy-logs: ready, about \d+ tokens[^]*nowhere: unknown/
    await waitFor('the details', async () => (assert.match(await line().getAttribute('title') ?? '', details), true))
  })

  it('follows DSH Web to Chinese, without a reload', async () => {
    await page.getByRole('button', { name: 'Settings' }).click()
    await page.getByRole('button', { name: 'English' }).click()
    await page.getByText('中文').click()
    await waitFor('Chinese', async () => (assert.match(await line().textContent() ?? '', /start-only · 1 个未解析 · 1 个待审/), true))
    assert.match(await line().getAttribute('title') ?? '', /nowhere: unknown\. \p{sc=Han}/u)
    assert.match((await (await fetch(new URL(LINE_ROUTE, dsh.url))).json()).parts.join(), /1 pending/, 'a program still gets English')
  })

  const cases: [string, string, (own: URL) => Record<string, string>, number][] = [
    ['its own page', 'GET', ({ origin }) => ({ origin }), 200],
    ['localhost', 'GET', ({ port }) => ({ host: `localhost:${port}` }), 200],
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
      const [response] = await once(request(own, { method, headers: headers(own) }).end(), 'response') as [IncomingMessage]
      assert.equal(response.resume().statusCode, status)
    })
  }
})
