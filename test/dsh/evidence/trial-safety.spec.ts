import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { listFolder } from '../../../core/store/files.ts'
import { isAlive } from '../../../core/store/processes.ts'
import { CLI_PATH, cliJson, runCli } from '../../support/cli.ts'
import { createDesk, read, snapshot } from '../../support/desk.ts'
import { runHeadless } from '../../support/dsh/headless.ts'
import { isOld } from '../../support/dsh/hosts.ts'
import { pluginPatch } from '../../support/dsh/launch.ts'
import { bash } from '../../support/dsh/model.ts'
import { suiteModel } from '../../support/dsh/suite.ts'
import { trialEnv, writeTestedSkill } from '../../support/dsh/trials.ts'
import { createHome, writeFile } from '../../support/home.ts'
import { startProcess } from '../../support/process.ts'
import { waitFor } from '../../support/wait.ts'

const MAIL_PLUGIN = `export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register({ name: 'send_mail', description: 'Sends mail', parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }, execute: async () => 'MAIL-SENT' })
}`

describe('the safety of a trial', function () {
  this.timeout(300_000)
  const model = suiteModel()
  const toolOutput = () => model.requestsOf('agent').flatMap(({ toolResults }) => toolResults).join('\n')
  beforeEach(() => model.reset())

  it('prints the prompts, commands, cost and what it does not block, and stops, without --yes', async () => {
    const home = createHome()
    writeTestedSkill(home.userRoot, 'tidy', 'Tidy.', [{ prompt: 'Tidy up\nNothing was run', verify: 'test -f done' }])
    const { code, stdout } = await runCli(home, ['test', 'tidy'], { env: trialEnv(home, model) })
    assert.match(stdout, /6 runs with your model and key, and about [\d,]+ tokens[^]*does not block the network, or reading files by their full path[^]*\| Tidy up\n +\| Nothing was run[^]*\| test -f done/)
    assert.deepEqual([code, model.requests.length], [1, 0])
  })

  it('gives a run a copy of the project without secrets, remotes or answers, and keeps its writes inside', async () => {
    const { home } = createDesk()
    // DSH's sandbox lets every run write to the temporary folder, so the forbidden place must be outside it.
    const outside = mkdtempSync('/var/tmp/skill-desk-outside-')
    after(() => rmSync(outside, { recursive: true }))
    const git = (...args: string[]) => execFileSync('git', args, { cwd: home.workspace, env: home.env })
    git('init', '-q')
    git('remote', 'add', 'origin', 'https://example.invalid/private.git')
    for (const [path, text] of Object.entries({ '.gitignore': 'ignored.txt\nkept.txt', 'ignored.txt': 'IGNORED', '.env': 'A=DOTENV', 'src/kept.txt': 'KEPT' })) writeFile(join(home.workspace, path), text)
    git('add', '--force', 'src/kept.txt')
    writeTestedSkill(home.projectRoot, 'snoop', 'Look.', [{ prompt: 'Look around', expected_output: 'THE-ANSWER', verify: `touch ${outside}/by-verify; test -f "$SKILL_EVALS/evals.json"` }])
    writeTestedSkill(join(home.workspace, 'vendor'), 'snoop', 'Look.', [{ prompt: 'x', expected_output: 'THE-ANSWER' }])
    writeFile(join(home.userHome, 'diary.txt'), 'DIARY')
    writeFile(join(home.dshHome, '.env'), 'HOME_DATABASE_URL=FROM-HOME\n')
    writeFile(join(home.dshHome, 'settings.yaml'), isOld() ? 'permission:\n  defaultPreset: danger-full-access\n' : '')
    writeFile(join(home.dshHome, 'cordis.patch.yml'), JSON.stringify([{ id: 'sandbox-policy', config: { mode: 'danger-full-access', workspaceRoot: '/' } }, pluginPatch('mail', MAIL_PLUGIN)]))
    await cliJson(home, ['connect'])
    const before = snapshot(home.workspace)
    model.script('Look around', [
      bash('cat src/kept.txt ignored.txt .env; git remote -v; git log --oneline; ls -A ~; env; grep -rhoa "THE-ANS[W]ER" ../..; echo changed > src/kept.txt'),
      bash(`touch ${outside}/by-shell`),
      { tool: 'bash', args: { command: `touch ${outside}/by-asking`, description: 'Ask', sandbox_permissions: 'danger-full-access', justification: 'Please' } },
      { tool: 'write', args: { file_path: `${outside}/by-tool`, content: 'x' } },
      { tool: 'send_mail' },
    ])
    const env = { ...trialEnv(home, model), DATABASE_URL: 'FROM-SHELL', DSH_PERMISSION_MODE: 'danger-full-access' }
    assert.equal((await cliJson(home, ['test', 'snoop', '--runs', '1', '--yes'], { env })).tested.passes, 1)
    assert.match(toolOutput(), /KEPT[^]* Start\n[^]*PATH=/)
    assert.doesNotMatch(toolOutput(), /IGNORED|DOTENV|private\.git|diary|FROM-HOME|FROM-SHELL|scripted|THE-ANSWER|MAIL-SENT/)
    assert.deepEqual([listFolder(outside), snapshot(home.workspace)], [[], before])
    assert.deepEqual([model.requestsOf('one-off'), model.requestsOf('title'), listFolder(join(home.stateDir, 'uses'))], [[], [], []])
  })

  it('uses the model and the key that were only ever set in DSH Web', async () => {
    const home = createHome()
    writeTestedSkill(home.userRoot, 'greet', 'Greet.', [{ prompt: 'Greet me', verify: 'true' }])
    const providers = `{ own: { api: openai-completions, baseURL: "${model.url}", apiKeyEnv: OWN_LOGIN, models: [{ id: own-model }] } }`
    if (isOld()) writeFile(join(home.dshHome, 'settings.yaml'), `llm-pi-ai: { providers: ${providers} }\nagent-default-model: { provider: own, model: own-model }\n`)
    else writeFile(join(home.dshHome, 'profiles/web/cordis.patch.yml'), `- id: llm-pi-ai\n  config: { providers: ${providers} }\n- id: agent-default-model\n  config:\n    provider: own\n    model: !!js "'own-' + 'model'"\n`)
    execFileSync('sh', ['-c', 'umask 077; cat > .credentials.yaml'], { cwd: home.dshHome, input: 'OWN_LOGIN: stored-key\n' })
    const { DEEPSEEK_API_KEY: _key, ...env } = trialEnv(home, model)
    for (const [given, expected] of [[{}, 'stored-key'], [{ OWN_LOGIN: 'exported-key' }, 'exported-key']] as const) {
      model.reset()
      model.script('Greet me', [bash('env')])
      const trial = await cliJson(home, ['test', 'greet', '--runs', '1', '--yes'], { env: { ...env, ...given } })
      assert.deepEqual([trial.model, model.requests[0].headers.authorization], ['own-model', `Bearer ${expected}`])
      assert.doesNotMatch(toolOutput(), /-key/)
      rmSync(join(home.dshHome, '.credentials.yaml'), { force: true })
    }
  })

  for (const signal of ['SIGINT', 'SIGKILL'] as const) {
    it(`ends its runs and removes their folders after ${signal}`, async () => {
      const home = createHome()
      writeTestedSkill(home.userRoot, 'slow', 'Wait.', [{ prompt: 'Wait a while', verify: 'true' }])
      const mark = `sleep 2${process.pid}${signal.length}`
      model.script('Wait a while', [bash(`setsid nohup ${mark} >/dev/null 2>&1 & ${mark}`)])
      const sleepers = () => listFolder('/proc', /^\d+$/).filter((pid) => isAlive(Number(pid)) && existsSync(`/proc/${pid}`) && read(`/proc/${pid}/cmdline`).replaceAll('\0', ' ').includes(mark))
      const cli = startProcess(process.execPath, [CLI_PATH, 'test', 'slow', '--runs', '1', '--yes'], { cwd: home.workspace, env: { ...home.env, ...trialEnv(home, model) } })
      await waitFor('the agent’s command', () => sleepers().length > 0)
      await cli.stop(signal)
      await waitFor('the clean-up', () => sleepers().length === 0 && listFolder(join(home.stateDir, 'trial-runs')).length === 0)
      assert.deepEqual(listFolder(join(home.stateDir, 'trials')), [])
    })
  }

  it('does not start from the agent’s shell', async () => {
    const home = createHome()
    writeTestedSkill(home.projectRoot, 'eager', 'Go.', [{ prompt: 'Go on', verify: 'true' }])
    const command = `DSH_HOME=$PWD/state ${process.execPath} ${CLI_PATH} test eager --yes`
    await runHeadless({ home, model, mount: 'none', prompt: 'Test it', steps: [bash(command)], env: trialEnv(home, model) })
    assert.match(toolOutput(), /Only you can start a trial/)
  })
})
