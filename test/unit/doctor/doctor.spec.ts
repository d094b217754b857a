import assert from 'node:assert/strict'
import { appendFileSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { logActivity } from '../../../core/library/activity/log-activity.ts'
import { publishPluginStatus } from '../../../core/library/activity/plugin-status.ts'
import { connect, disconnect } from '../../../core/features/setup/connect/connect.ts'
import { isConnected } from '../../../core/features/setup/connect/connection.ts'
import { diagnose } from '../../../core/features/setup/doctor/diagnose.ts'
import type { Section } from '../../../core/features/setup/doctor/verdict.ts'
import { saveOptions } from '../../../core/library/options/saved-options.ts'
import { type Desk, locateDesk } from '../../../core/store/desk.ts'
import { runCli } from '../../support/cli.ts'
import { createHome, type TestHome, writeFile, writeSkill } from '../../support/home.ts'
import { projectPath } from '../../support/project.ts'

describe('doctor', () => {
  let home: TestHome
  let desk: Desk
  const inHome = (path: string, text: string) => writeFile(join(home.dshHome, path), text)
  const ranWith = (version: string, dshVersion?: string) =>
    publishPluginStatus(desk, { version, dshVersion, profile: 'headless', startedAt: new Date().toISOString(), liveSessions: [], optionProblems: [] })

  async function problems(id: Section['id']): Promise<string> {
    const { verdicts } = (await diagnose(desk, [home.workspace])).find((section) => section.id === id)!
    return verdicts.filter(({ level }) => level !== 'ok').map(({ level, summary, advice }) => `${level}: ${summary} ${advice}`).join('\n')
  }

  beforeEach(async () => {
    home = createHome()
    desk = locateDesk(home, {})
    await connect(desk, projectPath())
    inHome('profiles/web/package.json', '{}')
    ranWith(JSON.parse(readFileSync(projectPath('package.json'), 'utf8')).version)
  })

  it('finds nothing wrong with a sound installation', async () => {
    writeSkill(home.userRoot, 'sound')
    for (const id of ['plugin', 'versions', 'options', 'roots', 'state', 'errors'] as const) assert.equal(await problems(id), '')
    const { code, stdout } = await runCli(home, ['doctor'])
    assert.equal(code, 0)
    assert.ok(stdout.includes(`${home.userRoot}: 1 loaded.`))
    assert.match(stdout, /Connected for every profile\.\n.*Running in DSH/)
  })

  for (const [version, isNewer] of [['0.1.0-rc.8', false], ['0.2.1-rc.2', false], ['0.2.1-rc.10', true], ['0.2.1', true], ['0.10.0', true]] as const) {
    it(`names DSH ${version}, as ${isNewer ? 'newer than any that was tested' : 'sound'}, whatever an earlier DSH left in the home`, async () => {
      inHome('profiles/node_modules/@deepseek-ai/dsh/package.json', '{"version": "0.1.0-rc.6"}')
      ranWith('0.1.0', version)
      assert.ok((await runCli(home, ['doctor'])).stdout.includes(isNewer ? `! DSH ${version} is newer than any` : `✓ DSH ${version}\n`))
    })
  }

  it('says where a patch switches the row off', async () => {
    appendFileSync(join(home.dshHome, 'cordis.patch.yml'), '- id: skill-desk\n  disabled: true\n')
    assert.match(await problems('plugin'), /error: Skill Desk is switched off in .*cordis\.patch\.yml/)
  })

  it('says that it was uninstalled on the Plugins page, until Connect is run again', async () => {
    inHome('profiles/web/package.json', '{"listedBySkillDesk": true}')
    assert.match(await problems('plugin'), /uninstalled from the profile "web".*skill-desk connect/)
    await connect(desk, projectPath())
    assert.equal(await problems('plugin'), '')
  })

  it('exits 1 where the plugin is not connected, and says how to connect', async () => {
    const { code, stdout } = await runCli(createHome(), ['doctor'])
    assert.equal(code, 1)
    assert.match(stdout, /Not connected.*\n.*skill-desk connect/)
    assert.match(stdout, /has never run/)
  })

  for (const [file, row] of [
    ['cordis.patch.yml', `{id: skill-desk, name: ${JSON.stringify(projectPath('dist/plugin.js'))}}`],
    ['profiles/web/cordis.patch.yml', '{id: mine, name: \'C:\\src\\dsh-skill-desk\\dist\\plugin.js\'}'],
    ['cordis.patch.yml', '{id: tools, name: "cordis:group", group: true, config: [{id: desk, name: dsh-skill-desk}]}'],
  ] as const) {
    it(`takes the row ${row} in ${file} for an installation`, async () => {
      disconnect(desk)
      const path = inHome(file, `- insert: [${row}]\n`)
      assert.equal(await problems('plugin'), '')
      assert.ok((await runCli(home, ['doctor'])).stdout.includes(`Loaded by a row of your own in ${path}.`))
      assert.ok(isConnected(desk))
    })
  }

  const faults: [string, Section['id'], () => unknown, RegExp][] = [
    ['a missing home', 'home', () => rmSync(home.dshHome, { recursive: true }), /does not exist.*DSH_HOME/],
    ['a home that DSH never used', 'home', () => rmSync(join(home.dshHome, 'profiles'), { recursive: true }), /never run/],
    ['a home that the agent can write to', 'home', () => { home.workspace = home.dir }, /where an agent can write/],
    ['a deleted copy', 'plugin', () => rmSync(join(home.dshHome, 'node_modules'), { recursive: true }), /error: The plugin is missing/],
    ['a plugin that only the running DSH was given', 'plugin', () => disconnect(desk), /^warning: A running DSH was given the plugin/],
    ['a broken patch file', 'plugin', () => inHome('cordis.patch.yml', '- [\n'), /error: .*not valid YAML/],
    ['options that cannot reach the row', 'plugin', () => inHome('profiles/web/cordis.patch.yml', '- id: skill-desk\n'), /have no effect/],
    ['a profile without the plugin', 'plugin', () => {
      inHome('cordis.patch.yml', '[]')
      inHome('profiles/headless/node_modules/dsh-skill-desk/package.json', '{"version":"0.0.1"}')
    }, /^warning: The profile "web" does not have/],
    ["skill-injector's selection", 'plugin', () => inHome('settings.yaml', 'skill-injector: { selected: [old] }'), /old.*--take-over/],
    ['an older copy', 'versions', () => inHome('node_modules/dsh-skill-desk/package.json', '{"version":"0.0.1"}'), /is version 0\.0\.1/],
    ["a profile's own version", 'versions', () => inHome('profiles/web/node_modules/dsh-skill-desk/package.json', '{"version":"9.0.0"}'), /"web" has version 9/],
    ['a DSH that runs another version', 'versions', () => ranWith('0.0.1'), /running version 0\.0\.1.*Restart/],
    ['a wrong option', 'options', () => saveOptions(desk, 'row', { minToolCalls: 'many' }), /error: .*"minToolCalls"/],
    ['drafting that is off', 'options', () => saveOptions(desk, 'editor', { enabled: false }), /Drafting is turned off/],
    ['dropped and hidden skills', 'roots', () => {
      inHome('skills/broken/SKILL.md', 'no front matter')
      for (const root of [home.userRoot, home.projectRoot]) writeSkill(root, 'twice')
    }, /0 loaded, 1 dropped by DSH, 1 hidden/],
    ['a looping link', 'roots', () => {
      writeSkill(home.userRoot, 'sound')
      symlinkSync('loop', join(home.userRoot, 'loop'))
    }, /error: .*link that loops/],
    ['a truncated state file', 'state', () => inHome('skill-desk/selection.json', '{"form'), /set aside as .*selection\.json/],
    ['state of a newer format', 'state', () => inHome('skill-desk/format.json', '{"format":99}'), /error: .*newer Skill Desk/],
    ['the last errors, newest first', 'errors', () => {
      for (const detail of ['first', 'second']) logActivity(desk, { outcome: 'fault', detail })
    }, /second.*\n.*first/],
  ]
  for (const [title, id, cause, expected] of faults) {
    it(`reports ${title}`, async () => {
      await cause()
      assert.match(await problems(id), expected)
    })
  }
})
