import assert from 'node:assert/strict'
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { isConnected } from '../../../core/features/setup/connect/connection.ts'
import { isCopyOutdated } from '../../../core/features/setup/connect/plugin-copy.ts'
import { readSelection } from '../../../core/library/selection/selection.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createHome, type TestHome, writeFile, writeSkill } from '../../support/home.ts'
import { projectPath } from '../../support/project.ts'

const USER_PATCH = "# mine\n- id: tool-bash\n  disabled: !!js process.platform === 'win32'\n"

describe('skill-desk connect and disconnect', () => {
  let home: TestHome
  let patchPath: string
  let copy: string
  const connect = async () => (await cliJson<{ outcome: string }>(home, ['connect'])).outcome

  beforeEach(() => {
    home = createHome('家 with spaces-')
    patchPath = join(home.dshHome, 'cordis.patch.yml')
    copy = join(home.dshHome, 'node_modules/dsh-skill-desk')
  })

  it('installs once, and leaves only the state folder behind when reversed', async () => {
    assert.equal(await connect(), 'connected')
    assert.ok(isConnected(locateDesk(home)))
    const written = statSync(patchPath).mtimeMs
    assert.equal(await connect(), 'unchanged')
    assert.equal(statSync(patchPath).mtimeMs, written)

    assert.deepEqual(await cliJson(home, ['disconnect']), { changed: true, stillInProfiles: [] })
    assert.deepEqual(readdirSync(home.dshHome), ['skill-desk'])
    assert.ok(!isConnected(locateDesk(home)))
    assert.deepEqual(await cliJson(home, ['disconnect']), { changed: false, stillInProfiles: [] })
  })

  it('creates a home that does not exist yet', async () => {
    const dshHome = join(home.dir, 'new/home')
    await cliJson(home, ['connect'], { env: { DSH_HOME: dshHome } })
    assert.ok(isConnected(locateDesk({ dshHome })))
  })

  it("writes nothing of the home's path into the patch file, whatever is in it", async function () {
    if (process.platform === 'win32') this.skip() // It cannot make these folders.
    await connect()
    for (const name of ['C:\\Users\\张 三', 'aux', 'dot.', '100% #1 "x"', 'a/../b']) {
      const env = { DSH_HOME: `${home.dir}/${name}` }
      await cliJson(home, ['connect'], { env })
      assert.deepEqual(readFileSync(join(env.DSH_HOME, 'cordis.patch.yml')), readFileSync(patchPath))
      await cliJson(home, ['disconnect'], { env })
      assert.deepEqual(readdirSync(join(env.DSH_HOME)), ['skill-desk'])
    }
  })

  it('gives one set of entries when run several times at once', async () => {
    const outcomes = await Promise.all([connect(), connect(), connect()])
    assert.deepEqual(outcomes.sort(), ['connected', 'unchanged', 'unchanged'])
  })

  it('replaces an older copy', async () => {
    await connect()
    writeFile(join(copy, 'dist/plugin.js'), 'old')
    assert.equal(await connect(), 'updated')
    assert.deepEqual(readFileSync(join(copy, 'dist/plugin.js')), readFileSync(projectPath('dist/plugin.js')))
  })

  it('takes a copy for outdated that is older, or another build of this version, but not one that is newer or linked', async () => {
    const isOutdated = () => isCopyOutdated(locateDesk(home), projectPath())
    const withFile = async (file: string, text: string) => {
      await connect()
      writeFile(join(copy, file), text)
      return isOutdated()
    }
    assert.equal(isOutdated(), false)
    await connect()
    assert.equal(isOutdated(), false)
    assert.equal(await withFile('package.json', '{"version":"0.0.9"}'), true)
    assert.equal(await withFile('dist/plugin.js', 'another build'), true)
    renameSync(copy, join(home.dir, 'checkout'))
    symlinkSync(join(home.dir, 'checkout'), copy)
    assert.equal(isOutdated(), false)
    await withFile('dist/plugin.js', 'another build')
    writeFile(join(copy, 'package.json'), '{"version":"10.0.0"}')
    assert.equal(isOutdated(), false)
  })

  it("keeps a patch file's link, mode, byte-order mark and line ends", async () => {
    const original = `\uFEFF${USER_PATCH.replaceAll('\n', '\r\n')}`
    const target = writeFile(join(home.userHome, 'dotfiles/patch.yml'), original)
    chmodSync(target, 0o640)
    symlinkSync(target, patchPath)
    await connect()
    assert.match(readFileSync(target, 'utf8'), /^\uFEFF- insert:\r\n/)
    await cliJson(home, ['disconnect'])
    assert.equal(readFileSync(target, 'utf8'), original)
    assert.equal(statSync(target).mode & 0o777, 0o640)
    assert.ok(lstatSync(patchPath).isSymbolicLink())
  })

  it('leaves other packages in the home alone, and never writes through a linked package', async () => {
    const other = writeFile(join(home.dshHome, 'node_modules/other/index.js'), '')
    const checkout = join(home.userHome, 'checkout')
    mkdirSync(checkout)
    symlinkSync(checkout, copy)
    await connect()
    await cliJson(home, ['disconnect'])
    assert.deepEqual(readdirSync(checkout), [])
    assert.ok(existsSync(other))
  })

  const unreadable: Record<string, [Buffer, RegExp]> = {
    'broken YAML': [Buffer.from('- id: a\n  config: {\n'), /not valid YAML/],
    'UTF-16': [Buffer.from(`\uFEFF${USER_PATCH}`, 'utf16le'), /not UTF-8/],
  }
  for (const [title, [bytes, message]] of Object.entries(unreadable)) {
    it(`refuses a patch file in ${title}, and changes nothing`, async () => {
      writeFile(patchPath, bytes)
      const { code, stderr } = await runCli(home, ['connect'])
      assert.equal(code, 1)
      assert.match(stderr, message)
      assert.deepEqual(readFileSync(patchPath), bytes)
      assert.ok(!existsSync(copy))
    })
  }

  describe("with skill-injector's selection in DSH's settings", () => {
    const selection = () => cliJson<{ mode: string; selected: string[] }>(home, ['inject', 'list'])
    const writeSettings = (text: string) => writeFile(join(home.dshHome, 'settings.yaml'), text)

    it('offers it, and takes it over only when asked', async () => {
      const path = writeSkill(home.userRoot, 'house-style')
      writeSkill(home.projectRoot, 'from-a-clone')
      const settings = '\uFEFFtheme: dark\r\nskill-injector:\r\n  mode: start-only\r\n  selected: [house-style, from-a-clone, house-style, ../x]\r\n'
      const settingsPath = writeSettings(settings)

      assert.match((await runCli(home, ['connect'])).stdout, /house-style, from-a-clone\. "skill-desk connect --take-over"/)
      assert.deepEqual((await selection()).selected, [])

      assert.match((await runCli(home, ['connect', '--take-over'])).stdout, /Took over[^]*Left out.*: \.\.\/x/)
      assert.deepEqual(readSelection(locateDesk(home)), { mode: 'start-only', skills: [{ name: 'house-style', path }, { name: 'from-a-clone' }] })
      assert.equal(readFileSync(settingsPath, 'utf8'), settings)
      assert.doesNotMatch((await runCli(home, ['connect'])).stdout, /skill-injector/)
    })

    it('finds it in the file that DSH 0.2 has renamed', async () => {
      writeFile(join(home.dshHome, 'settings.yaml.imported'), 'skill-injector: { selected: [house-style] }')
      await cliJson(home, ['connect', '--take-over'])
      assert.deepEqual((await selection()).selected, ['house-style'])
    })

    it('keeps what is selected already, and stops at the limit', async () => {
      await cliJson(home, ['inject', 'add', '--unlisted', 'mine'])
      const names = Array.from({ length: 20 }, (_, index) => `skill-${index}`)
      writeSettings(JSON.stringify({ 'skill-injector': { mode: 'sometimes', selected: names } }))
      await cliJson(home, ['connect', '--take-over'])
      const { mode, selected } = await selection()
      assert.deepEqual({ mode, selected }, { mode: 'each-prompt', selected: ['mine', ...names.slice(0, 15)] })
    })

    it('names the faulty line when asked to take over from settings that cannot be read', async () => {
      writeSettings('skill-injector:\n\tselected: [a]\n')
      const { code, stderr } = await runCli(home, ['connect', '--take-over'])
      assert.equal(code, 1)
      assert.match(stderr, /settings\.yaml is not valid YAML\. Correct line 2/)
    })

    for (const settings of ['skill-injector: [', 'skill-injector: { selected: [] }', 'skill-injector: off', '']) {
      it(`connects without an offer, given ${JSON.stringify(settings)}`, async () => {
        writeSettings(settings)
        assert.deepEqual(await cliJson(home, ['connect']), { outcome: 'connected', home: home.dshHome, skillInjector: null })
      })
    }
  })
})
