import assert from 'node:assert/strict'
import { appendFileSync, cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { readLastRun, readPlugins } from '../../core/library/activity/plugin-status.ts'
import { readOptions } from '../../core/library/options/saved-options.ts'
import { locateDesk } from '../../core/store/desk.ts'
import { cliJson } from '../support/cli.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { toolSteps } from '../support/dsh/model.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { createHome, skillText, type TestHome, writeFile } from '../support/home.ts'
import { runChecked } from '../support/process.ts'
import { projectPath } from '../support/project.ts'
import { waitFor } from '../support/wait.ts'

describe('a connected home in real DSH', () => {
  let home: TestHome
  const model = suiteModel()
  const turn = (patches?: object[]) => runHeadless({ home, model, mount: 'none', prompt: 'Say hello.', patches })
  const hasRun = () => readLastRun(locateDesk(home)) !== undefined

  beforeEach(() => { home = createHome('家 with spaces-') })

  it('loads the plugin without pnpm, after the package that connected is gone', async () => {
    const extension = join(home.dir, 'extension')
    for (const part of ['dist', 'locale', 'media', 'package.json', 'cordis.patch.yml']) cpSync(projectPath(part), join(extension, part), { recursive: true })
    home.env.PATH = ''
    await runChecked(process.execPath, [join(extension, 'dist/cli.cjs'), 'connect'], { env: home.env })
    rmSync(extension, { recursive: true })
    const { code, stderr } = await turn()
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' })
    assert.ok(hasRun())
  })

  it("keeps the user's own patches in force, and takes options under the id skill-desk", async () => {
    const patchFile = writeFile(join(home.dshHome, 'cordis.patch.yml'), '- id: tool-bash\n  disabled: !!js 1 + 1 === 2\n')
    await cliJson(home, ['connect'])
    appendFileSync(patchFile, '- id: skill-desk\n  config: { minToolCalls: !!js 3 + 4 }\n')
    assert.ok(!(await turn()).requests[0]!.toolNames.includes('bash'))
    assert.equal(readOptions(locateDesk(home)).values.minToolCalls, 7)
  })

  it('lets a patch switch the row off', async () => {
    await cliJson(home, ['connect'])
    await turn([{ id: 'skill-desk', disabled: true }])
    assert.ok(!hasRun())
  })

  it('still starts when the copy has been deleted', async () => {
    await cliJson(home, ['connect'])
    rmSync(join(home.dshHome, 'node_modules'), { recursive: true })
    assert.equal((await turn()).code, 0)
    assert.ok(!hasRun())
  })

  it('starts and drafts beside a row of the same id that the user wrote, though DSH restarts the plugin during the turn', async () => {
    await cliJson(home, ['connect'])
    model.queue(skillText('greet'))
    const run = await runHeadless({ home, model, mount: 'file', config: { minToolCalls: 2 }, prompt: 'Say hello.', steps: toolSteps() })
    assert.equal(run.code, 0)
    assert.deepEqual((await cliJson<{ name: string }[]>(home, ['list'])).map(({ name }) => name), ['greet'])
  })

  it('starts and stops the plugin, browser half included, in a DSH Web that is already running', async () => {
    const dsh = await WebDsh.start({ home, model, mount: 'none' })
    const running = () => readPlugins(locateDesk(home)).length
    const servesBrowserHalf = async () => (await (await dsh.fetch('/')).text()).includes('dsh-skill-desk/client.js')
    try {
      // DSH begins to watch its patch files a moment after it starts to serve.
      await (await dsh.createSession()).prompt('Say hello.')
      await cliJson(home, ['connect'])
      await waitFor('the plugin to start', async () => running() === 1 && await servesBrowserHalf())
      await cliJson(home, ['disconnect'])
      await waitFor('the plugin to stop', async () => running() === 0 && !await servesBrowserHalf())
      assert.equal((await (await dsh.createSession()).prompt('Still there?')).length, 1)
    } finally {
      await dsh.stop()
    }
  })
})
