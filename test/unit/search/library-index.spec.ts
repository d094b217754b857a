import assert from 'node:assert/strict'
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { userRoot } from '../../../core/library/skills/roots.ts'
import { scanLibrarySync } from '../../../core/library/skills/scan.ts'
import { discoverSkills } from '../../../core/library/search/discover.ts'
import { INDEX_FORMAT } from '../../../core/library/search/cached-slots.ts'
import { indexLibrary } from '../../../core/library/search/library-index.ts'
import { searchSkills } from '../../../core/text/ranking/search.ts'
import { encodeSegment } from '../../../core/library/search/segment-file.ts'
import { slotsOf } from '../../../core/text/ranking/skill-index.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createHome, skillText, type TestHome, writeFile, writeSkill } from '../../support/home.ts'

/** A file younger than this has no lasting stamp yet. */
const SETTLE_MS = 30

describe('the cached index', () => {
  let home: TestHome
  const folder = () => join(home.stateDir, 'cache', 'search', `${INDEX_FORMAT}-all`)
  const files = () => readdirSync(folder()).map((name) => join(folder(), name))
  const inNewProcess = async (query: string) => (await cliJson<{ name: string }[]>(home, ['search', query])).map(({ name }) => name)
  const index = (options = {}) => {
    const desk = locateDesk({}, home.env)
    return indexLibrary(desk, scanLibrarySync([userRoot(desk)]).skills, options)
  }
  const found = async (query: string, options = {}) => searchSkills(await index(options), query).map(({ name }) => name)

  beforeEach(async () => {
    home = createHome()
    for (let n = 0; n < 200; n++) writeSkill(home.userRoot, `chore-${n}`)
    writeSkill(home.userRoot, 'zoo', { body: '喂长颈鹿。Feed the okapi.' })
    await delay(SETTLE_MS)
  })

  it('serves a new process without analysing anything again', async () => {
    await index()
    const written = () => files().map((path) => [path, statSync(path).ino])
    const before = written()
    assert.deepEqual([await inNewProcess('okapi'), await inNewProcess('长颈鹿')], [['zoo'], ['zoo']])
    assert.deepEqual(written(), before)
  })

  it('analyses only an edited skill, and forgets its old text and a deleted skill', async () => {
    const before = await index()
    writeSkill(home.userRoot, 'zoo', { body: 'Feed the tapir.' })
    const after = await index()
    assert.deepEqual(after.skills.filter((_, at) => after.slots[at] !== before.slots[at]).map(({ name }) => name), ['zoo'])
    assert.deepEqual([await found('tapir'), await found('okapi')], [['zoo'], []])
    rmSync(join(home.userRoot, 'zoo'), { recursive: true })
    assert.deepEqual(await found('tapir'), [])
  })

  it('stays a few files however many edits there are', async () => {
    for (let n = 0; n < 60; n++) {
      writeSkill(home.userRoot, `chore-${n * 3}`, { body: `Revision marker${n}.` })
      await index()
    }
    assert.ok(files().length <= 12, `${files().length} files`)
    assert.deepEqual([await inNewProcess('marker0'), await found('marker59')], [['chore-0'], ['chore-177']])
  })

  const damages: [string, (path: string) => void][] = [
    ['cut short', (path) => truncateSync(path, 100)],
    ['emptied', (path) => truncateSync(path, 0)],
    ['overwritten in part', (path) => writeFileSync(path, readFileSync(path).fill(0, statSync(path).size - 2000))],
    ['deleted with its folder', (path) => rmSync(dirname(path), { recursive: true, force: true })],
  ]
  for (const [damage, apply] of damages) {
    it(`is rebuilt when ${damage}`, async () => {
      await inNewProcess('okapi')
      const contents = () => files().map((path) => readFileSync(path))
      const intact = contents()
      files().forEach(apply)
      assert.deepEqual(await inNewProcess('okapi'), ['zoo'])
      assert.deepEqual(contents(), intact)
    })
  }

  it('works where the cache cannot be written', async () => {
    writeFile(join(home.stateDir, 'cache'), 'a file in the way')
    assert.deepEqual(await found('okapi'), ['zoo'])
  })

  it('gives processes that start together the same answer', async () => {
    assert.deepEqual(await Promise.all([1, 2, 3].map(() => inNewProcess('okapi'))), [['zoo'], ['zoo'], ['zoo']])
    assert.equal(files().length, 1)
  })

  it("removes an older format's files, and leaves a newer one's", async () => {
    for (const format of [INDEX_FORMAT - 1, INDEX_FORMAT + 1]) writeFile(join(dirname(folder()), `${format}-all`, 'segment'), 'x')
    assert.deepEqual(await found('okapi'), ['zoo'])
    assert.deepEqual(readdirSync(dirname(folder())).sort(), [`${INDEX_FORMAT}-all`, `${INDEX_FORMAT + 1}-all`])
  })

  it('keeps each bodyIndexChars apart', async () => {
    assert.deepEqual([await found('okapi'), await found('okapi', { bodyIndexChars: 0 }), await found('okapi')], [['zoo'], [], ['zoo']])
  })

  it('changes its format number whenever the stored form changes', () => {
    const skill = { name: 'sum-csv', description: 'Adds totals. Not for charts. 汇总表格', body: '# Steps\nRun awk.\n```\nawk -F,\n```' }
    const { name } = encodeSegment({ segment: slotsOf([skill], Infinity)[0].segment, sources: [{ path: 'p', stamp: 's' }] })
    assert.deepEqual([INDEX_FORMAT, name.slice(0, 16)], [3, '54f77f49416f5f82'])
  })
})

describe('discoverSkills', () => {
  it('gives what DSH would offer the model, the earlier folder winning a name', () => {
    const { dir } = createHome()
    const [first, second] = [join(dir, '技能 one'), join(dir, 'two')]
    writeFile(join(first, 'flat.md'), `\uFEFF${skillText('tie', { body: 'First.' }).replaceAll('\n', '\r\n')}`)
    writeSkill(second, 'tie', { body: 'Second.' })
    writeSkill(second, 'other')
    writeFile(join(second, 'broken', 'SKILL.md'), '---\nname: broken\ndescription: a: b\n---\n')
    writeFile(join(second, 'private.md'), '---\nname: private\ndescription: Mine.\ndisable-model-invocation: true\n---\n')
    const dirs = [first, join(dir, 'missing'), join(first, 'flat.md'), second]
    assert.deepEqual(discoverSkills(dirs).map(({ name, body, directory }) => [name, body, directory]), [
      ['tie', 'First.', first], ['other', 'Steps of other.', join(second, 'other')],
    ])
    assert.equal(discoverSkills(dirs, { includeUserOnly: true }).length, 3)
  })
})

describe('skill-desk search', () => {
  const home = createHome()
  before(() => {
    writeSkill(home.userRoot, 'rotate-logs', { description: 'Compress old \u001b[31m files.' })
    writeSkill(home.projectRoot, 'archive-mail', { description: 'Compress old mail.' })
    writeFile(join(home.workspace, 'broken', 'x.md'), '--- \nname: x\n')
    writeSkill(join(home.workspace, 'elsewhere'), 'zip-photos', { description: 'Compress photos.' })
  })
  const names = async (...args: string[]) => (await cliJson<{ name: string }[]>(home, ['search', ...args])).map(({ name }) => name)

  it("ranks the user's and the project's skills, with label and matched words", async () => {
    const { stdout } = await runCli(home, ['search', 'compressing', 'logs', 'today'])
    assert.equal(stdout, 'rotate-logs  (confident: compressing, logs)\n    Compress old \\u{1b}[31m files.\n' +
      'archive-mail  (approximate: compressing)\n    Compress old mail.\n')
  })

  it('lists by name without a query, and takes a folder and a limit', async () => {
    assert.deepEqual(await names(), ['archive-mail', 'rotate-logs'])
    assert.deepEqual(await names('compress', '--dir', 'elsewhere'), ['zip-photos'])
    assert.deepEqual(await names('compress mail', '--limit', '1'), ['archive-mail'])
  })

  const outcomes: [string[], number, RegExp][] = [
    [['x', '--dir', 'broken'], 0, /Not searched: 1 that DSH does not load/],
    [['zebra'], 0, /None of 2 skills matches/], [['x', '--dir', 'nowhere'], 1, /no folder nowhere/], [['x', '--limit', '0'], 2, /--limit/],
  ]
  for (const [args, code, message] of outcomes) {
    it(`exits ${code} for ${args.join(' ')}`, async () => {
      const run = await runCli(home, ['search', ...args])
      assert.equal(run.code, code)
      assert.match(run.stdout + run.stderr, message)
    })
  }
})
