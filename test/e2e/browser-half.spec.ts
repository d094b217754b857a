import assert from 'node:assert/strict'
import { dirname } from 'node:path'
import { readRecord } from '../../core/library/skills/records.ts'
import { toolStateReader } from '../../core/features/tool-skills/tool-state.ts'
import { readStartFailure } from '../../core/features/tool-skills/tool-status.ts'
import { acceptTool, toolCode } from '../fixtures/tool-code.ts'
import { createDesk } from '../support/desk.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { launchBrowser } from '../support/editor/browser.ts'
import { waitFor } from '../support/wait.ts'

describe("a tool skill's browser half in DSH Web", () => {
  const { home, desk } = createDesk()
  let model, dsh, browser, page
  const reaches = (path: string, phase: string) =>
    waitFor(`the state ${phase}`, () => toolStateReader(desk)({ path, folder: dirname(path) })?.phase === phase)
  /** DSH opens and closes its panel by itself as requests come and go. */
  const press = (name: string) => waitFor(`the button ${name}`, async () => {
    const panel = page.getByRole('region', { name: 'Cordis plugins' })
    if (!await panel.isVisible()) await page.getByRole('button', { name: 'Cordis plugins' }).click({ timeout: 3000 })
    await panel.getByRole('button', { name, disabled: false }).click({ timeout: 3000 })
    return true
  })

  before(async () => {
    model = await ScriptedModel.start()
    dsh = await WebDsh.start({ home, model })
    browser = await launchBrowser()
    page = await browser.newPage({ locale: 'en-US' })
    await page.goto(dsh.loginUrl)
    await page.getByRole('button', { name: 'Continue' }).click()
  })
  after(async () => {
    await browser?.close()
    await dsh?.stop()
    model.stop()
  })

  it('runs nothing when it is declined', async () => {
    const path = await acceptTool(home, 'declined', toolCode('declined'), 'return () => {}')
    await (await dsh.createSession()).prompt('/declined now')
    await press('Decline')
    await reaches(path, 'cold')
    assert.ok(!dsh.process.output().includes('ran declined'))
  })

  it('runs once allowed, for its own session only, and gives way to the old version when it fails', async () => {
    await acceptTool(home, 'panel', toolCode('panel'))
    const path = await acceptTool(home, 'panel', toolCode('panel', 'v2'), 'return () => {}')
    const session = await dsh.createSession()
    const call = async (prompt: string) => {
      await session.idle()
      return (await session.prompt(prompt, [{ tool: 'panel' }])).at(-1).toolResults.at(-1)
    }
    await session.prompt('/panel now')
    await press('Allow this version only')
    await reaches(path, 'running')
    assert.equal(await call('Call it'), 'v2 call 1')
    assert.ok(!(await (await dsh.createSession()).prompt('Other work'))[0].toolNames.includes('panel'))

    await acceptTool(home, 'panel', toolCode('panel', 'v3'), 'throw new Error("boom")')
    await press('Allow this version only')
    // The old version has a browser half too, and DSH asks about it again.
    await waitFor('the failure', () => readStartFailure(desk, readRecord(desk, path).id))
    await press('Allow this version only')
    await reaches(path, 'rolled-back')
    assert.equal(await call('Call it again'), 'v2 call 1')
  })
})
