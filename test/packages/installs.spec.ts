import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { appendFileSync, readdirSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { readPlugins } from '../../core/library/activity/plugin-status.ts'
import { readOptions } from '../../core/library/options/saved-options.ts'
import { locateDesk } from '../../core/store/desk.ts'
import { cliJson } from '../support/cli.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { commandOf } from '../support/dsh/hosts.ts'
import { ScriptedModel, toolSteps } from '../support/dsh/model.ts'
import { onlyOn } from '../support/dsh/suite.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { createHome, skillText, tempDir, type TestHome, writeFile } from '../support/home.ts'
import { packagedTarball } from '../support/packaged.ts'
import { runChecked } from '../support/process.ts'
import { projectPath } from '../support/project.ts'
import { waitFor } from '../support/wait.ts'

const DESCRIPTION = 'Count the lines of each log file. Use when asked how large the logs are.'
const DRAFT = skillText('count-log-lines', { description: DESCRIPTION, body: '1. List the log files.\n2. Run `wc -l` on them.' })

/** `npm test` passes this project's settings on in the environment. Only the way to the registry may reach an install. */
function installEnv(home: TestHome): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache|userconfig|cafile|\w*proxy|\/\/))/.test(name))
  const PATH = [projectPath('node_modules/.bin'), process.env.PATH].join(delimiter)
  return { ...Object.fromEntries(inherited), PATH, DSH_HOME: home.dshHome, DSH_TELEMETRY_DISABLED: '1' }
}

/** A repository with the working tree as its one commit, so that uncommitted work is tested too. */
async function gitUrl(): Promise<string> {
  const repository = tempDir()
  const git = (...args: string[]) => runChecked('git', ['-C', repository, ...args])
  await git('init', '--quiet')
  await git('--work-tree', projectPath(), 'add', '--all')
  await git('-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--quiet', '--no-gpg-sign', '--message', 'Working tree')
  return `git+${pathToFileURL(repository).href}`
}

async function unpackedFolder(): Promise<string> {
  const dir = tempDir()
  await runChecked('tar', ['-xzf', await packagedTarball(), '-C', dir])
  return join(dir, 'package')
}

describe('an installed package', function () {
  // An install from git fetches the development dependencies and builds.
  this.timeout(15 * 60_000)
  let home: TestHome
  let model: ScriptedModel

  beforeEach(async () => {
    home = createHome()
    model = await ScriptedModel.start()
    model.oneOff = DRAFT
  })
  afterEach(() => model.stop())

  const profileDir = (profile: string) => join(home.dshHome, 'profiles', profile)
  const [dshCommand, ...dshArgs] = commandOf()
  const dshPlugin = (profile: string, ...args: string[]) =>
    runChecked(dshCommand, [...dshArgs, 'plugin', '--profile', profile, ...args], { cwd: home.workspace, env: installEnv(home) })
  const skillDesk = (prefix: string, ...args: string[]) =>
    runChecked(join(prefix, 'node_modules/.bin/skill-desk'), args, { cwd: home.workspace, env: home.env })

  async function npmInstall(spec: string): Promise<string> {
    const prefix = join(home.userHome, 'tools')
    writeFile(join(prefix, 'package.json'), '{}')
    await runChecked('npm', ['install', spec], { cwd: prefix, env: installEnv(home) })
    return prefix
  }

  /** A turn, a candidate, an accept by the CLI that is installed under `prefix`, and a session that has the skill. */
  async function assertMainJob(prefix: string): Promise<void> {
    const turn = (prompt: string, steps = toolSteps(0)) => runHeadless({ home, model, mount: 'none', prompt, steps })
    await turn('How many lines does each log file have?', toolSteps())
    assert.equal(model.requestsOf('one-off').length, 1)
    const pending = JSON.parse(await skillDesk(prefix, 'list', '--json'))
    assert.deepEqual(pending.map(({ kind, name }) => ({ kind, name })), [{ kind: 'new', name: 'count-log-lines' }])
    assert.ok(!(await turn('How large are the logs?')).requests[0]!.text.includes(DESCRIPTION))
    await skillDesk(prefix, 'accept', pending[0].id)
    assert.ok((await turn('How large are the logs?')).requests[0]!.text.includes(DESCRIPTION))
  }

  for (const [source, spec] of Object.entries({ 'the .tgz': packagedTarball, 'a git URL': gitUrl })) {
    it(`does the main job from ${source} through npm install`, async () => {
      const prefix = await npmInstall(await spec())
      await skillDesk(prefix, 'connect')
      await assertMainJob(prefix)
    })
  }

  for (const [source, spec] of Object.entries({ 'the .tgz': packagedTarball, 'a folder': unpackedFolder })) {
    it(`does the main job from ${source} through dsh plugin add`, async () => {
      await dshPlugin('headless', 'add', await spec())
      await assertMainJob(profileDir('headless'))
    })
  }

  it('does the main job from a git URL through dsh plugin add, once the build is approved as the manual says', async () => {
    const url = await gitUrl()
    const refusal = await dshPlugin('headless', 'add', url).then(() => '', String)
    const approval = /^onlyBuiltDependencies:\n {2}- "dsh-skill-desk@git\+file:.*"$/m.exec(refusal)
    assert.ok(approval, refusal)
    appendFileSync(join(profileDir('headless'), 'pnpm-workspace.yaml'), `${approval[0]}\n`)
    await dshPlugin('headless', 'add', url)
    await assertMainJob(profileDir('headless'))
  })

  it('offers the search functions as an ES module, and the language server', async () => {
    const prefix = await npmInstall(await packagedTarball())
    writeFile(join(home.userRoot, 'count-log-lines/SKILL.md'), DRAFT)
    const script = writeFile(join(prefix, 'search.mjs'), `
      import { buildIndex, discoverSkills, searchSkills } from 'dsh-skill-desk'
      const index = await buildIndex(await discoverSkills([process.argv[2]]))
      console.log(searchSkills(index, 'size of the logs', { maxResults: 1 })[0].name)`)
    assert.equal(await runChecked(process.execPath, [script, home.userRoot], { env: home.env }), 'count-log-lines\n')

    const initialize = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: { processId: null, rootUri: null, capabilities: {} } })
    const server = spawn(join(prefix, 'node_modules/.bin/skill-desk-lsp'), ['--stdio'], { env: home.env })
    server.stdin.write(`Content-Length: ${initialize.length}\r\n\r\n${initialize}`)
    let answer = ''
    server.stdout.on('data', (data) => { answer += data })
    await waitFor('the server to answer', () => answer.includes('"capabilities"')).finally(() => server.kill())
  })

  describe('beside Connect', () => {
    const connect = () => cliJson(home, ['connect'])
    const add = async (profile = 'headless') => dshPlugin(profile, 'add', await packagedTarball())

    for (const [order, steps] of Object.entries({ 'Connect first': [connect, add], 'Connect last': [add, connect] })) {
      it(`runs as one instance, ${order}`, async () => {
        for (const step of steps) await step()
        await assertMainJob(profileDir('headless'))
      })
    }

    it("takes options from the profile and the home, the home's winning", async () => {
      await add()
      await connect()
      writeFile(join(profileDir('headless'), 'cordis.patch.yml'), '- id: skill-desk\n  config: { minToolCalls: 5, maxResults: 4 }\n')
      appendFileSync(join(home.dshHome, 'cordis.patch.yml'), '- id: skill-desk\n  config: { maxResults: !!js 1 + 1 }\n')
      await runHeadless({ home, model, mount: 'none', prompt: 'Say hello.' })
      const { minToolCalls, maxResults } = readOptions(locateDesk(home)).values
      assert.deepEqual({ minToolCalls, maxResults }, { minToolCalls: 5, maxResults: 2 })
    })

    onlyOn('0.2', () => it('stays on DSH Web’s Plugins page when pnpm runs in its profile, and leaves the profile as it was at Disconnect', async () => {
      const manifest = () => readFileSync(join(profileDir('web'), 'package.json'), 'utf8')
      const dsh = await WebDsh.start({ home, model, mount: 'none' })
      const before = manifest()
      try {
        await connect()
        await dsh.restart()
        await waitFor('the listing', () => manifest().includes('dsh-skill-desk'))
        await dshPlugin('web', 'install')
        await dsh.restart()
        assert.equal((await (await dsh.createSession()).command('/skill-desk list')).kind, 'success')
        await cliJson(home, ['disconnect'])
        assert.deepEqual([JSON.parse(manifest()), readdirSync(join(profileDir('web'), 'node_modules')).includes('dsh-skill-desk')], [JSON.parse(before), false])
      } finally {
        await dsh.stop()
      }
    }))

    const removals = { Disconnect: () => cliJson(home, ['disconnect']), 'dsh plugin remove': () => dshPlugin('web', 'remove', 'dsh-skill-desk') }
    for (const [title, remove] of Object.entries(removals)) {
      it(`serves DSH Web's browser half with both installs, and still after ${title}`, async () => {
        await connect()
        await add('web')
        const dsh = await WebDsh.start({ home, model, mount: 'none' })
        const assertServed = async () => {
          assert.ok((await (await dsh.fetch('/')).text()).includes('dsh-skill-desk/client.js'))
          assert.equal((await (await dsh.createSession()).command('/skill-desk list')).kind, 'success')
          assert.equal(readPlugins(locateDesk(home)).length, 1)
        }
        try {
          await assertServed()
          await remove()
          await dsh.restart()
          await assertServed()
        } finally {
          await dsh.stop()
        }
      })
    }
  })
})
