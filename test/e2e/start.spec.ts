import assert from 'node:assert/strict'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { NEW_SKILL_TURN } from '../support/demo/samples.ts'
import { scriptedEnv } from '../support/dsh/launch.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { launchBrowser } from '../support/editor/browser.ts'
import { installCodeServer } from '../support/editor/install-code-server.ts'
import { openSideBar, statusItem, treeItem } from '../support/editor/workbench.ts'
import { createHome, type TestHome, writeFile } from '../support/home.ts'
import { startProcess } from '../support/process.ts'
import { projectPath } from '../support/project.ts'

describe('npm start', () => {
  let user: TestHome
  // The throwaway user has no way to the registry.
  before(() => { installCodeServer() })
  beforeEach(() => { user = createHome() })

  const start = (args: string[], env: Record<string, string> = {}) =>
    startProcess(process.execPath, [projectPath('scripts/start.ts'), ...args], { cwd: projectPath(), env: { ...user.env, ...env } })

  /** Stands in for desktop VS Code, and notes the home and the arguments of each call. */
  function recordingCode(): { PATH: string; calls(): string[] } {
    const log = join(user.dir, 'calls.txt')
    chmodSync(writeFile(join(user.dir, 'bin/code'), `#!/bin/sh\necho "$DSH_HOME $*" >> '${log}'\n`), 0o755)
    return { PATH: [join(user.dir, 'bin'), user.env.PATH].join(delimiter), calls: () => readFileSync(log, 'utf8').trim().split('\n') }
  }

  it('serves an editor behind a password, with a new candidate, a tested update and a suspect skill in a throwaway home', async () => {
    const command = start(['--browser'])
    const browser = await launchBrowser()
    try {
      const page = await browser.newPage()
      page.setDefaultTimeout(90_000)
      await page.goto(await command.printed(/^Open (http:\/\/127\.0\.0\.1:\S+)$/m))
      await page.locator('input[type=password]').fill(await command.printed(/^Password: (\S+)$/m))
      await page.keyboard.press('Enter')
      await statusItem(page).getByText('2 pending').waitFor()
      await openSideBar(page)
      await treeItem(page, 'csv-group-totals').waitFor()
      await treeItem(page, /^release-notes · update · trial: better/).waitFor()
      await treeItem(page, /^check-orders · suspect/).waitFor()
    } finally {
      await browser.close()
      await command.stop('SIGINT')
    }
    assert.match(command.output(), /scripted model[^]*csv-group-totals \(new\), release-notes \(update\)/)
    assert.ok(!existsSync(await command.printed(/command ends: (.+)$/m)))
    assert.ok(!existsSync(user.stateDir))
  })

  it("uses the caller's model where there is a key, and their `code` with a throwaway profile", async () => {
    const model = await ScriptedModel.start()
    model.script(NEW_SKILL_TURN.prompt, NEW_SKILL_TURN.steps)
    model.queue(NEW_SKILL_TURN.draft)
    const { PATH, calls } = recordingCode()
    const { code, stdout } = await start([], { PATH, ...scriptedEnv(model), DEEPSEEK_API_KEY: 'their-key' }).exit.finally(() => model.stop())
    assert.equal(code, 0)
    assert.match(stdout, /the real model[^]*Waiting for review: csv-group-totals \(new\)$/m)
    const { headers } = model.requests[0]!
    assert.match(String(headers['x-api-key'] ?? headers.authorization), /^(Bearer )?their-key$/)
    const [install, open] = calls()
    assert.match(install!, /--user-data-dir .* --extensions-dir .* --install-extension .*\.vsix$/)
    assert.match(open!, /skill-desk-demo-.*--user-data-dir .* --wait .*workspace$/)
  })

  it("opens the user's own home with --own-home, and leaves it as it is", async () => {
    const { PATH, calls } = recordingCode()
    assert.equal((await start(['--own-home'], { PATH }).exit).code, 0)
    assert.ok(calls()[1]!.startsWith(`${user.dshHome} `))
    assert.ok(!existsSync(join(user.dshHome, 'cordis.patch.yml')) && !existsSync(user.userRoot))
  })
})
