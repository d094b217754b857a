import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { hashOf } from '../../../core/base/hash.ts'
import { runCli } from '../../support/cli.ts'
import { createDesk, read } from '../../support/desk.ts'
import { writeFile, writeSkill } from '../../support/home.ts'
import { runChecked } from '../../support/process.ts'
import { projectPath } from '../../support/project.ts'

const SCAN = `
  import { inspect } from 'node:util'
  import { listRoots } from ${JSON.stringify(pathToFileURL(projectPath('core/library/skills/roots.ts')))}
  import { scanLibrary } from ${JSON.stringify(pathToFileURL(projectPath('core/library/skills/scan.ts')))}
  import { locateDesk } from ${JSON.stringify(pathToFileURL(projectPath('core/store/desk.ts')))}
  for (const { name, fields, error } of (await scanLibrary(listRoots(locateDesk()))).skills)
    console.log(name, inspect(fields, { breakLength: Infinity }), error?.code)`

describe('the scan of a large root, in a new process', () => {
  let home, folder, uncached
  const scan = () => runChecked(process.execPath, ['--input-type=module', '-e', SCAN], { env: home.env })
  const cacheFile = () => join(folder, readdirSync(folder)[0])

  beforeEach(async () => {
    ({ home } = createDesk())
    folder = join(home.stateDir, 'cache', 'scans')
    for (let index = 0; index < 120; index++) writeSkill(home.userRoot, `skill-${index}`, { description: `技能 ${index}\nof two lines` })
    writeFile(join(home.userRoot, 'odd.md'), '---\nname: odd\ndescription: Odd.\nmetadata: { limit: .inf, zero: -0.0 }\n---\n')
    writeFile(join(home.userRoot, 'broken', 'SKILL.md'), '---\nname: broken\ndescription: a: b\n---\n')
    // A file that has only just been written is never taken from a cache.
    await sleep(30)
    uncached = await scan()
  })

  it('gives the same from the cache, which it does not write again', async () => {
    const { ino } = statSync(cacheFile())
    assert.match(uncached, /limit: Infinity, zero: -0/)
    assert.deepEqual([await scan(), statSync(cacheFile()).ino], [uncached, ino])
  })

  it('takes unchanged skills from the cache, but only from this release’s', async () => {
    const altered = read(cacheFile()).slice(64).replace('技能 7\\n', 'cached\\n')
    writeFileSync(cacheFile(), hashOf(altered) + altered)
    assert.match(await scan(), /cached/)
    const older = altered.replace(/^.*/, '0.0.1')
    writeFileSync(cacheFile(), hashOf(older) + older)
    assert.equal(await scan(), uncached)
  })

  it('sees a removal, an addition, and an edit that keeps the size and the time', async () => {
    const path = join(home.userRoot, 'skill-7', 'SKILL.md')
    const { atime, mtime } = statSync(path)
    writeFileSync(path, read(path).replace('name: skill-7', 'name: other-7'))
    utimesSync(path, atime, mtime)
    rmSync(join(home.userRoot, 'skill-8'), { recursive: true })
    writeSkill(home.userRoot, 'added')
    const names = (await scan()).split('\n').map((line) => line.split(' ')[0])
    assert.deepEqual(['added', 'other-7', 'skill-7', 'skill-8'].map((name) => names.includes(name)), [true, true, false, false])
  })

  it('reads the skills themselves when the cache is truncated or altered', async () => {
    const whole = readFileSync(cacheFile())
    for (const damaged of [whole.subarray(0, 1000), whole.toString().replace('技能 7', '技能 8')]) {
      writeFileSync(cacheFile(), damaged)
      assert.equal(await scan(), uncached)
    }
  })

  it('writes no cache into state of a newer format', async () => {
    rmSync(folder, { recursive: true })
    writeFile(join(home.stateDir, 'format.json'), '{ "format": 2 }')
    await runCli(home, ['doctor'])
    assert.deepEqual([await scan(), existsSync(folder)], [uncached, false])
  })
})
