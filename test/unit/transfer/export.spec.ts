import assert from 'node:assert/strict'
import { existsSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { requireSkill } from '../../../core/library/skills/skill.ts'
import { exportTo } from '../../../core/features/transfer/export-skills.ts'
import { writeZip } from '../../../core/features/transfer/zip-writer.ts'
import { madeUp } from '../../fixtures/secret-forms.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk, read, snapshot } from '../../support/desk.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../../support/home.ts'
import { namesIn } from './sources.ts'

describe('skill-desk export', () => {
  it('carries skills to another home byte for byte', async () => {
    const [from, to] = [createDesk().home, createDesk().home]
    writeFile(join(from.userRoot, 'demo/SKILL.md'), skillText('demo').replaceAll('\n', '\r\n'))
    writeFile(join(from.userRoot, 'demo/参考/a b.md'), '你好')
    writeFile(join(from.projectRoot, 'flat.md'), skillText('flat'))
    assert.equal((await runCli(from, ['export'])).code, 0)
    for (const { id } of await cliJson<{ id: string }[]>(to, ['import', join(from.workspace, 'skills.zip')])) await cliJson(to, ['accept', id])
    assert.deepEqual(snapshot(to.userRoot), { ...snapshot(from.userRoot), 'flat/SKILL.md': skillText('flat') })
  })

  it('leaves out .env files and links that lead elsewhere, and takes a secret only when confirmed', async () => {
    const { home } = createDesk()
    writeSkill(home.userRoot, 'other')
    writeSkill(home.userRoot, 'demo', { body: `Use ghp_${madeUp('export', 36)}` })
    for (const name of ['.env', '.env.example']) writeFile(join(home.userRoot, 'demo', name), 'A=1')
    symlinkSync(writeFile(join(home.userHome, 'private'), 'mine'), join(home.userRoot, 'demo/link'))
    const refused = await runCli(home, ['export', 'demo', '--out', 'out/demo.zip'])
    assert.match(refused.stderr, /looks like a secret, at demo\/SKILL\.md:6\. .*--allow-secrets/)
    assert.deepEqual([refused.code, existsSync(join(home.workspace, 'out/demo.zip'))], [1, false])
    const { skills, files, leftOut, withSecrets } = await cliJson(home, ['export', 'demo', '--out', 'out/demo.zip', '--allow-secrets'])
    assert.deepEqual([skills, files, leftOut.map(({ path }) => path).sort(), withSecrets], [['demo'], 2, ['demo/.env', 'demo/link'], ['demo/SKILL.md']])
  })

  it('replaces a file only with --force, and writes none for an unknown skill', async () => {
    const { home } = createDesk()
    writeSkill(home.userRoot, 'demo')
    const zip = writeFile(join(home.workspace, 'a.zip'), 'mine')
    assert.deepEqual([(await runCli(home, ['export', 'a.zip'])).code, read(zip)], [1, 'mine'])
    assert.deepEqual([(await runCli(home, ['export', 'a.zip', '--force'])).code, read(zip).slice(0, 2)], [0, 'PK'])
    assert.deepEqual([(await runCli(home, ['export', 'nope', 'b.zip'])).code, existsSync(join(home.workspace, 'b.zip'))], [1, false])
  })

  it('leaves out the names that Windows or macOS could not unpack, so that what is left can be imported', async function () {
    if (process.platform !== 'linux') this.skip() // Other systems cannot make these files.
    const { home } = createDesk()
    writeSkill(home.userRoot, 'nul')
    const unportable = ['C:x', 'a\\b', 'aux.txt', 'dot.', 'notes.md', 'skill.md']
    for (const name of [...unportable, 'Notes.md', '参 考.md']) writeFile(join(home.userRoot, 'nul', name), 'x')
    const { path, leftOut } = await cliJson(home, ['export', '导 出.zip'])
    assert.deepEqual(leftOut.map((file) => file.path).sort(), unportable.map((name) => `nul-skill/${name}`))
    assert.deepEqual((await cliJson(createDesk().home, ['import', path]))[0].resources, ['Notes.md', '参 考.md'])
  })

  it('does not pack the archive that it is writing', async () => {
    const { home } = createDesk()
    for (const name of ['a', 'b']) writeSkill(home.userRoot, name, { body: madeUp(name, 1e6) })
    const { path } = await cliJson(home, ['export', join(home.userRoot, 'b/all.zip')])
    assert.deepEqual(await namesIn(path), ['a/SKILL.md', 'b/SKILL.md'])
  })

  it('leaves the old archive and nothing else when it is cancelled', async () => {
    const { home, desk } = createDesk()
    const skills = ['a', 'b', 'c'].map((name) => requireSkill(desk, writeSkill(home.userRoot, name)))
    const zip = writeFile(join(home.dir, 'out/a.zip'), 'mine')
    const cancel = new AbortController()
    const onProgress = (done: number) => done === 1 && cancel.abort()
    await assert.rejects(exportTo(zip, skills, { overwrite: true, signal: cancel.signal, onProgress }), { name: 'AbortError' })
    assert.deepEqual([read(zip), readdirSync(join(zip, '..'))], ['mine', ['a.zip']])
  })

  it('writes more files than a zip without the 64-bit records can count', async () => {
    const paths = Array.from({ length: 66_000 }, (_, index) => `s/${index}`)
    const zip = join(tempDir(), 'many.zip')
    await writeZip(zip, paths.map((path) => ({ path, content: Buffer.from(path), executable: false })))
    assert.deepEqual(await namesIn(zip), paths)
  })
})
