import assert from 'node:assert/strict'
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { listPending, candidateFile } from '../../core/library/candidate.ts'
import { isPortablePath } from '../../core/store/paths.ts'
import { exportTo } from '../../core/features/transfer/export-skills.ts'
import { importFrom } from '../../core/features/transfer/import-skills.ts'
import { createDesk, snapshot } from '../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { type Entry, zipBytes } from '../unit/transfer/sources.ts'
import { fuzz } from './fuzz.ts'
import { mutatedSkill } from './mutations.ts'

const PLAIN = ['a', 'b', 'skills', 'SKILL.md', 'skill.md', 'x.md', 'X.md', '参 考', 'caf\u00e9', 'cafe\u0301', '.git', '.env', 'constructor']
const UNPORTABLE = ['aux', 'NUL.txt', 'dot.', 'space ', 'a:b', 'a\\b', '\x1b[2J', '.. ']
const pathOf = (segments: fc.Arbitrary<string>) => fc.array(segments, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'))
const onDisk = fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...PLAIN) }, fc.constantFrom(...UNPORTABLE))
const inZip = fc.oneof({ weight: 20, arbitrary: onDisk }, fc.constantFrom('..', '.', '', 'C:', '\0', 'x'.repeat(300)))
const content = fc.oneof(mutatedSkill, fc.constantFrom('', skillText('one'), skillText('two')))
const SKILL: Entry = ['a/SKILL.md', skillText('sound')]

describe('import', () => {
  const { home, desk } = createDesk()
  const source = join(home.workspace, 'source')
  const archive = join(home.workspace, 'source.zip')
  const secret = writeFile(join(home.userHome, 'private/diary.md'), 'PRIVATE')
  const clear = (...paths: string[]) => paths.forEach((path) => rmSync(path, { recursive: true, force: true }))

  /** Imports into an empty queue, and gives each candidate's files. Whatever the source, the rules below hold. */
  async function imported(path: string): Promise<Record<string, string>[]> {
    clear(home.stateDir)
    const results = await importFrom(desk, path).catch((error) => (error instanceof Refusal ? [] : Promise.reject(error)))
    const filed = results.filter((result) => result.outcome === 'filed')
    const pending = new Map(listPending(desk).map((candidate) => [candidate.id, candidate]))
    assert.deepEqual([...pending.keys()].sort(), filed.map(({ id }) => id).sort())
    assert.deepEqual(readdirSync(home.dshHome).filter((name) => name !== 'skill-desk'), [])
    return filed.map(({ id, resources }) => {
      const files = snapshot(dirname(candidateFile(desk, pending.get(id)!, pending.get(id)!.proposals[0]!)))
      const paths = Object.keys(files)
      assert.deepEqual(paths.toSorted(), ['SKILL.md', ...resources].sort())
      assert.ok(paths.every(isPortablePath))
      assert.equal(new Set(paths.map((each) => each.normalize().toLowerCase())).size, paths.length)
      assert.ok(resources.every((each) => files[each] !== 'PRIVATE' && !files[each]!.startsWith('-> /')))
      return files
    })
  }

  /** Passes over a file or link that an earlier one is in the way of. */
  function tryTo(make: () => unknown): void {
    try {
      make()
    } catch (error) {
      if (!['EEXIST', 'EISDIR', 'ENOTDIR', 'ENOENT', 'ELOOP'].includes(error.code)) throw error
    }
  }

  fuzz('files only portable paths from a zip with any names', {
    inputs: fc.array(fc.tuple(pathOf(inZip).filter((path) => path.length > 1), content), { maxLength: 6 }),
    runs: 100,
    holds: async (entries) => (await imported(writeFile(archive, await zipBytes([SKILL, ...entries])))).length > 0,
  })

  const resource = 'Notes that pack well. '.repeat(20)
  fuzz('refuses a damaged zip or takes the very bytes that were packed', {
    inputs: fc.tuple(fc.boolean(), fc.array(fc.tuple(fc.noBias(fc.nat(9999)), fc.oneof(fc.constantFrom(0, 255), fc.nat(255))), { minLength: 1, maxLength: 4 })),
    runs: 200,
    async holds([compress, damage]) {
      const bytes = await zipBytes([SKILL, ['a/notes.txt', resource]], compress)
      for (const [at, value] of damage) bytes[at % bytes.length] = value
      const candidates = await imported(writeFile(archive, bytes))
      for (const text of candidates.flatMap(Object.values)) assert.ok([SKILL[1], resource].includes(text))
      return candidates.length > 0
    },
  })

  const linkTarget = fc.oneof(fc.constantFrom(secret, dirname(secret), '.', '..', '../..', source), pathOf(onDisk))
  fuzz('takes nothing from outside a folder with any links, and leaves the folder as it was', {
    inputs: fc.tuple(fc.array(fc.tuple(pathOf(onDisk), content), { maxLength: 6 }), fc.array(fc.tuple(pathOf(onDisk), linkTarget), { maxLength: 3 })),
    runs: 100,
    async holds([files, links]) {
      clear(source)
      for (const [path, text] of [SKILL, ...files]) tryTo(() => writeFile(join(source, path as string), text))
      // All folders are made before any link, so that none is made through one.
      const placed = links.filter(([path]) => !links.some(([other]) => path.startsWith(`${other}/`)))
      for (const [path] of placed) tryTo(() => mkdirSync(dirname(join(source, path)), { recursive: true }))
      for (const [path, target] of placed) tryTo(() => symlinkSync(target, join(source, path)))
      const before = snapshot(source)
      const candidates = await imported(source)
      assert.deepEqual(snapshot(source), before)
      return candidates.length > 0
    },
  })

  fuzz('takes back all that export did not say it left out', {
    // A SKILL.md further down may be a skill of its own.
    inputs: fc.array(fc.tuple(pathOf(onDisk).filter((path) => !path.includes('.git') && !/(?:^|\/)skill\.md$/i.test(path)), content), { maxLength: 8 }),
    runs: 60,
    async holds(files) {
      clear(source, archive)
      const path = writeSkill(source, 'demo')
      for (const [name, text] of files) tryTo(() => writeFile(join(source, 'demo', name), text))
      const { leftOut } = await exportTo(archive, [requireSkill(desk, path)])
      const expected = snapshot(dirname(path))
      // A local folder is named once, for all its files.
      for (const name of Object.keys(expected)) if (leftOut.some((each) => `demo/${name}/`.startsWith(`${each.path}/`))) delete expected[name]
      assert.deepEqual(await imported(archive), [expected])
    },
  })
})
