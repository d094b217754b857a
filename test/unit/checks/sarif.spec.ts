import assert from 'node:assert/strict'
import { join } from 'node:path'
import { runCli } from '../../support/cli.ts'
import { createHome, writeFile, writeSkill } from '../../support/home.ts'

describe('check --sarif', () => {
  it('gives each finding its rule, level and place from the top of the repository', async () => {
    const home = createHome()
    const folder = join(home.workspace, '技能 库')
    writeFile(join(folder, 'broken/SKILL.md'), '---\nname: broken\ndescription: a: b\n---\n')
    writeSkill(folder, 'demo', { body: '[a](gone\u202e.md)\n\n[a](gone\u202e.md)' })
    const { stdout, code } = await runCli(home, ['check', '.', '--sarif', '--ignore', 'text.invisible'], { cwd: folder })
    const { version, runs: [{ tool, results }] } = JSON.parse(stdout)
    const placeOf = ({ physicalLocation: { artifactLocation, region } }) => `${artifactLocation.uri}:${region.startLine}:${region.startColumn}`
    const top = '%E6%8A%80%E8%83%BD%20%E5%BA%93'
    assert.deepEqual([code, version], [1, '2.1.0'])
    assert.deepEqual(results.map(({ ruleId, ruleIndex, level, locations, relatedLocations = [] }) => [ruleId, tool.driver.rules[ruleIndex].id, level, ...[...locations, ...relatedLocations].map(placeOf)]), [
      ['yaml.needs-quotes', 'yaml.needs-quotes', 'error', `${top}/broken/SKILL.md:3:15`],
      ['link.missing', 'link.missing', 'warning', `${top}/demo/SKILL.md:6:5`, `${top}/demo/SKILL.md:8:5`],
    ])
  })

  it('writes a run without results for sound skills, which closes earlier alerts', async () => {
    const home = createHome()
    writeSkill(home.projectRoot, 'demo')
    const { stdout, code } = await runCli(home, ['check', '--sarif'])
    assert.deepEqual([code, JSON.parse(stdout).runs[0].results], [0, []])
    assert.equal((await runCli(home, ['check', '--sarif', '--json'])).code, 2)
  })
})
