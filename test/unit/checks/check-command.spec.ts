import assert from 'node:assert/strict'
import { chmodSync, existsSync, realpathSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import type { Report } from '../../../core/features/checks/report.ts'
import { splitStrictly } from '../../../core/text/front-matter/front-matter.ts'
import { runCli } from '../../support/cli.ts'
import { corpusSkills, describeWithCorpus } from '../../support/corpus.ts'
import { propose, updateOf } from '../../support/desk.ts'
import { createHome, skillText, type TestHome, writeFile, writeSkill } from '../../support/home.ts'
import { loadWithDsh } from '../format/dsh-loader.ts'

const broken = (name: string) => `---\r\nname: ${name}\r\ndescription: 整理: 日志\r\n---\r\nBody\r\n`
const mended = (name: string) => broken(name).replace('整理: 日志', '"整理: 日志"')

async function check(home: TestHome, ...args: string[]): Promise<Report[]> {
  return JSON.parse((await runCli(home, ['check', ...args, '--json'])).stdout)
}

function codesBelow(folder: string, reports: Report[]): Record<string, string> {
  return Object.fromEntries(reports.map(({ path, diagnostics }) => [relative(folder, path), diagnostics.map(({ code }) => code).join()]))
}

describe('skill-desk check', () => {
  let home: TestHome
  beforeEach(() => void (home = createHome('检查 desk-')))

  it('reports each file of a large library once and alike', async () => {
    const expected: Record<string, string> = {}
    for (let index = 0; index < 2000; index++) {
      const name = `skill-${index}`
      writeFile(join(home.userRoot, name, 'SKILL.md'), index % 2 ? broken(name) : skillText(name, { body: '[notes](notes.md)' }))
      expected[join(name, 'SKILL.md')] = index % 2 ? 'yaml.needs-quotes' : 'link.missing'
    }
    writeFile(join(home.userRoot, 'twin.md'), skillText('skill-0'))
    const reports = await check(home)
    assert.equal(reports.length, 2001)
    assert.deepEqual(codesBelow(home.userRoot, reports), { ...expected, 'twin.md': 'name.folder-mismatch,name.hidden' })
  })

  it('prints file:line:column and exits 1 for an error, 0 for warnings alone', async () => {
    const path = writeFile(join(home.projectRoot, 'a/SKILL.md'), `\ufeff${broken('a')}`)
    const { code, stdout } = await runCli(home, ['check'])
    assert.equal(code, 1)
    assert.match(stdout, /^\.dsh.skills.a.SKILL\.md:3:16: error: DSH will not load this skill: .* \[yaml\.needs-quotes\]\nDSH loads 0 of 1 skill: 1 error, 0 warnings, 0 hints\.\n$/)
    const [{ diagnostics: [diagnostic], ...row }] = await check(home, path) as [Report]
    assert.deepEqual(row, { path, loads: false })
    assert.deepEqual([diagnostic!.severity, diagnostic!.range], ['error', { start: { line: 2, character: 15 }, end: { line: 2, character: 16 } }])

    writeFile(path, skillText('a', { body: '[x](gone\x1b[2J.md) [y](gone.md)' }))
    const warned = await runCli(home, ['check'])
    assert.deepEqual([warned.code, warned.stdout.includes('[link.missing]'), warned.stdout.includes('\x1b')], [0, true, false])
    assert.deepEqual(codesBelow(home.projectRoot, await check(home, '--ignore', 'link.missing,text.invisible')), { 'a/SKILL.md': '' })
  })

  it('refuses a missing path, an unknown code and an error to ignore', async () => {
    const exits = await Promise.all([['nowhere'], ['--ignore', 'x'], ['--ignore', 'name.invalid']].map((args) => runCli(home, ['check', ...args])))
    assert.deepEqual(exits.map(({ code, stdout }) => [code, stdout]), [[1, ''], [2, ''], [2, '']])
  })

  it('agrees with DSH on where a skill may lie in a root', async () => {
    const root = home.userRoot
    const expected = {
      'plain/SKILL.md': '', 'flat.md': '', '.dot/SKILL.md': 'name.folder-mismatch', 'linked/SKILL.md': '', 'node_modules/SKILL.md': 'name.folder-mismatch',
      'lower/skill.md': 'file.wrong-name', 'text/SKILL.md.txt': 'file.wrong-name', 'own/own.md': 'file.wrong-name', 'loud.MD': 'file.wrong-name',
      'team/deploy/SKILL.md': 'file.too-deep',
    }
    symlinkSync(dirname(writeSkill(home.dir, 'linked')), join(dirname(writeFile(join(root, 'README.md'), '# Mine')), 'linked'))
    symlinkSync('nothing', join(root, 'dangling'))
    writeSkill(join(root, 'plain/assets'), 'example')
    for (const path of Object.keys(expected)) {
      writeFile(join(root, path), skillText(path.replace(/^team\/|^\.|_/, '').split(/[./]/)[0]!))
    }
    if (existsSync(join(root, 'lower/SKILL.md'))) expected['lower/skill.md'] = '' // The disk ignores case.
    const reports = await check(home)
    assert.deepEqual(codesBelow(root, reports), expected)
    const lowered = (paths: string[]) => paths.map((path) => realpathSync(path).toLowerCase()).sort()
    assert.deepEqual(lowered(reports.filter(({ loads }) => loads).map(({ path }) => path)), lowered([...(await loadWithDsh(root)).keys()]))
  })

  for (const link of ['loop', 'inner/SKILL.md']) {
    it(`reports the looping link ${link}, for which DSH loads nothing`, async () => {
      writeSkill(home.userRoot, 'inner-neighbour')
      mkdirSync(join(home.userRoot, 'inner'))
      symlinkSync(basename(link), join(home.userRoot, link))
      await assert.rejects(loadWithDsh(home.userRoot))
      assert.deepEqual(codesBelow(home.userRoot, await check(home)), { 'inner-neighbour/SKILL.md': '', [link]: 'root.unreadable' })
    })
  }

  it('reports a looping link for a named skill in any root, and not for one in no root', async () => {
    const [inRoot, outside] = [writeSkill(home.projectRoot, 'a'), writeSkill(home.workspace, 'b')]
    mkdirSync(home.userRoot)
    symlinkSync('loop', join(home.userRoot, 'loop'))
    assert.deepEqual(codesBelow(home.dir, await check(home, inRoot)), { 'dsh/skills/loop': 'root.unreadable', [relative(home.dir, inRoot)]: '' })
    assert.deepEqual(codesBelow(home.workspace, await check(home, outside)), { 'b/SKILL.md': '' })
  })

  it('does not blame a looping link that DSH never opens', async () => {
    const [inRoot, outside] = [writeSkill(home.userRoot, 'a'), writeSkill(home.workspace, 'b')]
    mkdirSync(join(home.userRoot, 'notes'))
    for (const folder of [join(home.userRoot, 'notes'), dirname(inRoot), dirname(outside)]) symlinkSync('loop', join(folder, 'loop'))
    assert.equal((await loadWithDsh(home.userRoot)).size, 1)
    assert.deepEqual((await check(home, home.userRoot, dirname(outside))).map(({ loads }) => loads), [true, true])
  })

  it('names the winner of a name: a nearer root, or a backup that sorts first', async () => {
    const backup = writeFile(join(home.userRoot, '.demo-backup/SKILL.md'), skillText('demo'))
    const [demo, review, winner] = [writeSkill(home.userRoot, 'demo'), writeSkill(home.userRoot, 'review'), writeSkill(home.projectRoot, 'review')]
    symlinkSync(dirname(writeSkill(home.userRoot, 'shared')), join(home.projectRoot, 'shared'))
    for (const args of [[], [demo, review]]) {
      const hidden = (await check(home, ...args)).flatMap(({ path, diagnostics }) =>
        diagnostics.filter(({ code }) => code === 'name.hidden').map(({ relatedPath }) => [path, relatedPath]))
      assert.deepEqual(hidden, [[demo, backup], [review, winner]])
    }
  })

  it('lets a candidate link to the files of the skill that it updates', async () => {
    const path = writeSkill(home.userRoot, 'demo')
    writeFile(join(dirname(path), 'notes.md'), '')
    const { file } = await propose(home, updateOf(path, skillText('demo', { body: '[a](notes.md) [b](gone.md)' })))
    assert.deepEqual((await check(home, file))[0]!.diagnostics.map(({ message }) => /"(.*?)"/.exec(message)![1]), ['gone.md'])
  })

  it('finds the skills of a repository at any depth, and leaves its other Markdown alone', async () => {
    for (const path of ['SKILL.md', 'pack/a/b/SKILL.md', 'flat.md', 'node_modules/x/SKILL.md', 'docs/page.md', 'sub/.dsh/skills/b/SKILL.md']) {
      writeFile(join(home.workspace, 'repo', path), skillText(path === 'SKILL.md' ? 'repo' : 'b'))
    }
    writeFile(join(home.workspace, 'repo/README.md'), '---\ntitle: x\n---\n')
    symlinkSync('..', join(home.workspace, 'repo/pack/up'))
    assert.deepEqual(codesBelow(join(home.workspace, 'repo'), await check(home, 'repo', 'repo/flat.md')), {
      'SKILL.md': '', 'flat.md': 'name.folder-mismatch', 'pack/a/b/SKILL.md': '', 'sub/.dsh/skills/b/SKILL.md': 'root.ignored',
    })
  })

  describe('--fix', () => {
    it('repairs in a root through a link, keeping mode and line ends, and Undo reverses it', async () => {
      const real = writeFile(join(home.dir, 'real.md'), broken('a'))
      chmodSync(real, 0o640)
      const sound = writeSkill(home.userRoot, 'sound', { description: 'x' })
      const link = join(home.userRoot, 'a.md')
      symlinkSync(real, link)
      const soundBefore = statSync(sound).mtimeMs
      assert.equal((await runCli(home, ['check', '--fix'])).code, 0)
      assert.deepEqual([readFileSync(real, 'utf8'), statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()], [mended('a'), 0o640, true])
      assert.equal(statSync(sound).mtimeMs, soundBefore)
      assert.equal((await runCli(home, ['undo'])).code, 0)
      assert.equal(readFileSync(real, 'utf8'), broken('a'))
    })

    it('can be undone outside a root too, and does not touch what is read-only or not UTF-8', async () => {
      const [path, locked] = ['a', 'locked'].map((name) => writeFile(join(home.workspace, name, 'SKILL.md'), broken(name))) as [string, string]
      chmodSync(locked, 0o444)
      const gbk = Buffer.concat([Buffer.from(broken('gbk')), Buffer.from([0xd6, 0xdc])])
      const legacy = writeFile(join(home.workspace, 'gbk/SKILL.md'), gbk)
      const { code, stdout } = await runCli(home, ['check', '.', '--fix'])
      assert.equal(code, 1)
      assert.match(stdout, /^Fixed a.SKILL\.md\nNot fixed, because it is read-only: locked.SKILL\.md\n/)
      assert.deepEqual([readFileSync(path, 'utf8'), readFileSync(locked, 'utf8'), readFileSync(legacy)], [mended('a'), broken('locked'), gbk])
      await runCli(home, ['undo'])
      assert.equal(readFileSync(path, 'utf8'), broken('a'))
    })

    it('does not claim a fix where a fault of the fences, which a person must settle, holds the others up', async () => {
      writeFile(join(home.userRoot, 'a/SKILL.md'), `# Title\n${broken('a')}`)
      assert.deepEqual((await check(home, '--fix')).map(({ fixed, diagnostics }) => [fixed, diagnostics.length]), [[false, 2]])
    })

    describeWithCorpus('on real skills', () => {
      it('makes DSH load at least 95% of those it dropped that have front matter, with their bodies unchanged', async () => {
        const dropped = corpusSkills().filter(({ dsh, text }) => !dsh.loaded && text.trimStart().startsWith('---'))
        const paths = dropped.map(({ dir, text }, index) => writeFile(join(home.workspace, String(index), basename(dir), 'SKILL.md'), text))
        await runCli(home, ['check', '.', '--fix'])
        let loaded = 0
        for (const [index, path] of paths.entries()) {
          if ((await loadWithDsh(dirname(dirname(path)))).has(path)) loaded++
          const { text, id } = dropped[index]!
          assert.ok(readFileSync(path, 'utf8').endsWith(`\n---${text.slice(splitStrictly(text)!.end + 3)}`), id)
        }
        assert.ok(dropped.length > 200 && loaded / dropped.length >= 0.95, `${loaded} of ${dropped.length}`)
      })
    })
  })
})
