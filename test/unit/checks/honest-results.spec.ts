import assert from 'node:assert/strict'
import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { checkSkill } from '../../../core/features/checks/check-skill.ts'
import { editsForMoves } from '../../../core/library/references/move-resource.ts'
import { runCli } from '../../support/cli.ts'
import { read } from '../../support/desk.ts'
import { createHome, skillText, tempDir, type TestHome, writeFile, writeSkill } from '../../support/home.ts'
import { loadWithDsh } from '../format/dsh-loader.ts'

const lines = (count: number, line: (index: number) => string) => Array.from({ length: count }, (_, index) => line(index)).join('\n')

describe('what `check` says', () => {
  let home: TestHome
  beforeEach(() => void (home = createHome()))
  const check = async (...args: string[]) => (await runCli(home, ['check', '.', ...args])).stdout

  it('passes over a repository’s documents, and counts a linked skill once', async () => {
    const design = '---\nname: Design: the notes\ndescription: How it works\n---\n'
    const documents = ['DESIGN.md', 'notes.md'].map((name) => writeFile(join(home.workspace, name), design))
    writeSkill(join(home.workspace, 'skills'), 'deploy')
    mkdirSync(join(home.workspace, '.agents'))
    symlinkSync('../skills', join(home.workspace, '.agents/skills'))
    assert.match(await check('--fix'), /^DSH loads 1 of 1 skill: 0 errors/)
    assert.deepEqual(documents.map(read), [design, design])
  })

  for (const [what, text, loads] of [
    ['a doubled ---', `---\n${skillText('a')}`, true],
    ['a tab among spaces', '---\nname: a\ndescription: Does a.\nmetadata:\n    one: 1\n\ttwo: 2\n    three: 3\n---\nBody\n', true],
    ['a fault beside one that only a person can mend', '---\nname: A b\n---\nBody\n', false],
  ] as const) {
    it(`${loads ? 'mends' : 'leaves alone'} ${what}`, async () => {
      const path = writeFile(join(home.userRoot, 'a/SKILL.md'), text)
      const { stdout } = await runCli(home, ['check', '--fix'])
      assert.deepEqual([stdout.startsWith('Fixed'), read(path) !== text, (await loadWithDsh(home.userRoot)).has(path)], [loads, loads, loads])
    })
  }

  it('does not say that DSH drops a skill that is too large to check', async () => {
    writeSkill(home.workspace, 'large', { body: 'word '.repeat(450_000) })
    assert.match(await check(), /\nToo large to check: 1 skill, which DSH may load\.\n$/)
    assert.equal(JSON.parse(await check('--json'))[0].loads, null)
  })
})

describe('a skill with many links', () => {
  const codesOf = (body: string) => checkSkill(skillText('a', { body }), { resourceFolders: [tempDir()] }).findings.map(({ code }) => code)

  it('gets a warning for each missing file', () => {
    assert.deepEqual(codesOf(lines(60, (index) => `[t](references/t${index}.md "T")`)), Array(60).fill('link.missing'))
  })

  it('is told where not all of them were checked or shown', () => {
    assert.equal(codesOf(lines(250, (index) => `[t](t${index}.md)`)).at(-1), 'check.incomplete')
    assert.deepEqual(codesOf(`${'word '.repeat(500)}[t](t.md)`), ['check.incomplete'])
  })

  it('has every one mended by a rename', () => {
    const from = writeFile(join(tempDir(), 'references/t.md'), '')
    const folder = dirname(dirname(from))
    const text = `${lines(300, () => '<b>x</b> [t](references/t.md "T")')}\n\n${'word '.repeat(500)}[t](references/t.md)`
    assert.equal(editsForMoves({ path: join(folder, 'SKILL.md'), text }, folder, [{ from, to: join(folder, 'u.md') }]).length, 301)
  })
})
