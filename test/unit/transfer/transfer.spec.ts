import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import yazl from 'yazl'
import { parseSkill } from '../../../core/format/skill-file.ts'
import { acceptCandidate } from '../../../core/review/accept.ts'
import { listPending } from '../../../core/review/candidate.ts'
import { importFrom, otherAgentsFolders } from '../../../core/transfer/import-skills.ts'
import { madeUp } from '../../fixtures/secret-forms.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk, read, refusal, snapshot } from '../../support/desk.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../../support/home.ts'

type Entry = [name: string, content: string | Buffer, mode?: number]

/** yazl refuses unsafe names, so each is written under a stand-in of its length and put in afterwards. */
async function zipOf(entries: Entry[], { compress = true, edit = (bytes: Buffer) => bytes } = {}) {
  const zip = new yazl.ZipFile()
  const standIn = (name: string, index: number) => `~${index}`.padEnd(Buffer.byteLength(name), '~')
  const isPlain = (name: string) => /^\w[\w/.-]*$/.test(name) && !name.includes('..')
  entries.forEach(([name, content, mode], index) => zip.addBuffer(Buffer.from(content), isPlain(name) ? name : standIn(name, index), { mode, compress }))
  zip.end()
  let bytes = (await buffer(zip.outputStream)).toString('latin1')
  entries.forEach(([name], index) => {
    if (!isPlain(name)) bytes = bytes.replaceAll(standIn(name, index), Buffer.from(name).toString('latin1'))
  })
  return writeFile(join(tempDir(), 'shared skills.zip'), edit(Buffer.from(bytes, 'latin1')))
}

function folderOf(files: Record<string, string | Buffer>) {
  const folder = join(tempDir(), '技能 库')
  for (const [path, content] of Object.entries(files)) writeFile(join(folder, path), content)
  return folder
}

const outcomes = (results) => results.map(({ outcome, name, path }) => `${outcome} ${name ?? path}`)
const skill: Entry = ['demo/SKILL.md', skillText('demo')]

describe('importing skills', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))

  it('files candidates with their resources, and makes no skill until one is accepted', async () => {
    const image = Buffer.from([0x89, 0, 0xff, 0xfe])
    const source = folderOf({ 'demo/SKILL.md': skillText('demo'), 'demo/scripts/run.sh': 'ls', 'demo/图.png': image, 'demo/.git/HEAD': '', 'demo/.DS_Store': '' })
    chmodSync(join(source, 'demo/scripts/run.sh'), 0o755)
    const [filed] = await importFrom(desk, source)
    assert.deepEqual(filed.resources, ['scripts/run.sh', '图.png'])
    assert.deepEqual(snapshot(home.userRoot), {})
    await acceptCandidate(desk, filed.id)
    assert.deepEqual(readFileSync(join(home.userRoot, 'demo/图.png')), image)
    assert.ok(statSync(join(home.userRoot, 'demo/scripts/run.sh')).mode & 0o100)
  })

  it('repairs what DSH would drop, keeps the body and leaves the source alone', async () => {
    const source = folderOf({
      'team/deep/tidy-logs/skill.md': '\ufeff--- \r\nname: Tidy Logs\r\ndescription: Tidy logs: rotate and zip\r\n---\r\nBody.\r\n',
      'flat.md': skillText('flat'), 'README.md': '# Skills', 'docs/page.md': '---\ntitle: Page\ndescription: A page\n---\n',
    })
    const before = snapshot(source)
    const results = await importFrom(desk, source)
    assert.deepEqual(results.map(({ name, repaired }) => [name, repaired]), [['flat', false], ['tidy-logs', true]])
    await acceptCandidate(desk, results[1].id)
    const parsed = parseSkill(readFileSync(join(home.userRoot, 'tidy-logs/SKILL.md')))
    assert.deepEqual([parsed.fields.description, parsed.body], ['Tidy logs: rotate and zip', 'Body.'])
    assert.deepEqual(snapshot(source), before)
  })

  it('files a skill that needs a person to mend it, and names the cause for one that it cannot read', async () => {
    const [bare, wide] = await importFrom(desk, folderOf({ 'bare/SKILL.md': '---\nname: bare\n---\n', 'wide/SKILL.md': Buffer.from(`\ufeff${skillText('wide')}`, 'utf16le') }))
    assert.match(bare.error, /description/)
    assert.match(wide.message, /UTF-8/)
    await assert.rejects(acceptCandidate(desk, bare.id), refusal('invalid'))
  })

  it('does not pass over a broken flat skill, nor a file that was named', async () => {
    const source = folderOf({ 'nul.md': skillText('nul', { body: '\0' }), 'notes.md': '# Notes' })
    assert.match((await importFrom(desk, source))[0].message, /NUL/)
    assert.match((await importFrom(desk, join(source, 'notes.md')))[0].error, /front matter/)
  })

  it('does not file again what is waiting or accepted, and takes one of two namesakes', async () => {
    writeSkill(home.userRoot, 'had')
    const source = folderOf({ 'had/SKILL.md': skillText('had'), 'a/SKILL.md': skillText('twin'), 'b/SKILL.md': skillText('twin', { body: 'Other.' }) })
    assert.deepEqual(outcomes(await importFrom(desk, source)), ['filed twin', 'refused b/SKILL.md', 'present had'])
    assert.deepEqual(outcomes(await importFrom(desk, source)), ['present twin', 'refused b/SKILL.md', 'present had'])
    assert.equal(listPending(desk).length, 1)
  })

  it('takes the files beside a SKILL.md only where the folder is its own', async () => {
    const source = folderOf({ 'Downloads/SKILL.md': skillText('loose'), 'Downloads/tax.pdf': '', 'demo/SKILL.md': skillText('demo'), 'demo/notes.md': '' })
    assert.deepEqual((await importFrom(desk, join(source, 'Downloads/SKILL.md')))[0].resources, [])
    assert.deepEqual((await importFrom(desk, join(source, 'demo/SKILL.md')))[0].resources, ['notes.md'])
  })

  it('follows a linked skill and a link inside, but refuses a skill whose link leaves, loops or is broken', async () => {
    const elsewhere = folderOf({ 'linked/SKILL.md': skillText('linked'), 'private.txt': 'mine' })
    const source = folderOf(Object.fromEntries([...['inside', 'leaves', 'loops', 'broken', 'pipe'].map((name) => [`${name}/SKILL.md`, skillText(name)]), ['shared.txt', 'ours']]))
    symlinkSync(join(elsewhere, 'linked'), join(source, 'linked'))
    symlinkSync('../shared.txt', join(source, 'inside/shared.txt'))
    symlinkSync(join(elsewhere, 'private.txt'), join(source, 'leaves/notes.txt'))
    symlinkSync('.', join(source, 'loops/self'))
    symlinkSync('gone', join(source, 'broken/link'))
    execFileSync('mkfifo', [join(source, 'pipe/fifo')])
    assert.deepEqual(outcomes(await importFrom(desk, source)),
      ['refused broken/SKILL.md', 'filed inside', 'refused leaves/SKILL.md', 'filed linked', 'refused loops/SKILL.md', 'refused pipe/SKILL.md'])
    assert.ok(!Object.values(snapshot(home.stateDir)).includes('mine'))
  })

  it('does not let code in without its own approval', async () => {
    const [{ id }] = await importFrom(desk, await zipOf([skill, ['demo/plugin.js', 'return () => {}']]))
    await assert.rejects(acceptCandidate(desk, id), refusal('needs-approval'))
  })

  it("reads zips as macOS and PowerShell write them, and one that is a single skill's files", async () => {
    const zip = await zipOf([['repo\\demo\\SKILL.md', skillText('demo')], ['./repo/demo/参考.md', 'x'], ['__MACOSX/repo/demo/._SKILL.md', 'x'], ['repo/AGENTS.md', 'README.md', 0o120777]])
    assert.deepEqual((await importFrom(desk, zip)).map(({ name, resources }) => [name, resources]), [['demo', ['参考.md']]])
    assert.deepEqual(outcomes(await importFrom(desk, await zipOf([['SKILL.md', '---\ndescription: Does it.\n---\n']]))), ['filed shared-skills'])
  })

  for (const name of ['../evil.md', 'demo/../../evil.md', '/tmp/evil.md', 'C:\\evil.md', '..\\evil.md', '\\\\host\\evil.md']) {
    it(`refuses a whole archive that has the entry ${name}`, async () => {
      await assert.rejects(importFrom(desk, await zipOf([skill, [name, 'x']])), refusal('invalid', /outside its folder/))
      assert.deepEqual(listPending(desk), [])
    })
  }

  for (const [entries, message] of [
    [[['demo/link', '/etc', 0o120777], ['demo/link/x', 'x']], /link/], [[['demo/aux.txt', 'x']], /Windows/], [[['demo/a:stream', 'x']], /Windows/],
    [[['demo/Notes.md', 'a'], ['demo/notes.md', 'b']], /clashes/], [[['demo/a', 'x'], ['demo/a/b', 'x']], /clashes/], [[['demo/skill.md', 'x']], /clashes/],
  ] as [Entry[], RegExp][]) {
    it(`refuses only the skill that has ${entries.map(([name]) => name).join(' and ')}`, async () => {
      const results = await importFrom(desk, await zipOf([skill, ...entries, ['other/SKILL.md', skillText('other')]]))
      assert.deepEqual(outcomes(results), ['refused demo/SKILL.md', 'filed other'])
      assert.match(results[0].message, message)
    })
  }

  describe('past a limit, or damaged', () => {
    const declareSize = (size: number) => (bytes: Buffer) => {
      bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24)
      return bytes
    }
    const sparse = () => {
      const folder = folderOf({ 'demo/SKILL.md': skillText('demo'), 'demo/big.bin': '' })
      truncateSync(join(folder, 'demo/big.bin'), 2 ** 32)
      return folder
    }
    for (const [what, make, expected] of [
      ['a zip that unpacks to 4 GB', () => zipOf([skill, ['demo/big', 'x']], { edit: declareSize(4e9) }), refusal('limit', /100 MB/)],
      ['a zip that lies about its size', () => zipOf([skill, ['demo/big', Buffer.alloc(2e7)]], { edit: declareSize(10) }), refusal('invalid', /too many bytes/)],
      ['a zip of 10,001 files', () => zipOf(Array.from({ length: 10_001 }, (_, index) => [`f${index}`, '']), { compress: false }), refusal('limit', /10,000/)],
      ['a zip with a flipped bit', () => zipOf([skill], { compress: false, edit: (bytes) => bytes.fill('s', bytes.indexOf('Steps'), bytes.indexOf('Steps') + 1) }), refusal('invalid', /checksum/)],
      ['a zip cut short', () => zipOf([skill], { edit: (bytes) => bytes.subarray(0, 60) }), refusal('invalid', /zip archive/)],
      ['a folder of 4 GB', sparse, refusal('limit', /100 MB/)],
      ['a folder without skills', () => folderOf({ 'README.md': '# Hi' }), refusal('not-found', /holds no skill/)],
      ['a missing path', () => join(tempDir(), 'nothing'), refusal('not-found')],
    ] as const) {
      it(`refuses ${what} and files nothing`, async () => {
        await assert.rejects(importFrom(desk, await make()), expected)
        assert.deepEqual(listPending(desk), [])
      })
    }

    it('refuses a SKILL.md of more than 2 MB', async () => {
      assert.match((await importFrom(desk, folderOf({ 'demo/SKILL.md': skillText('demo', { body: 'x'.repeat(3e6) }) })))[0].message, /2 MB/)
    })
  })

  it("finds other agents' folders", () => {
    const folders = [join(home.workspace, '.claude/skills'), join(home.dir, 'codex/skills')]
    for (const folder of folders) mkdirSync(folder, { recursive: true })
    assert.deepEqual(otherAgentsFolders([home.workspace], { CODEX_HOME: join(home.dir, 'codex') }).filter((folder) => folder.startsWith(home.dir)), folders)
  })
})

describe('skill-desk export and import', () => {
  it('carries skills to another home byte for byte', async () => {
    const [from, to] = [createDesk().home, createDesk().home]
    writeFile(join(from.userRoot, 'demo/SKILL.md'), skillText('demo').replaceAll('\n', '\r\n'))
    writeFile(join(from.userRoot, 'demo/参考/a b.md'), '你好')
    writeFile(join(from.projectRoot, 'flat.md'), skillText('flat'))
    assert.equal((await runCli(from, ['export'])).code, 0)
    for (const { id } of await cliJson<{ id: string }[]>(to, ['import', join(from.workspace, 'skills.zip')])) await cliJson(to, ['accept', id])
    assert.deepEqual(snapshot(to.userRoot), { ...snapshot(from.userRoot), 'flat/SKILL.md': skillText('flat') })
  })

  it('leaves out .env files and links that lead elsewhere, and warns of a secret', async () => {
    const { home } = createDesk()
    writeSkill(home.userRoot, 'other')
    writeSkill(home.userRoot, 'demo', { body: `Use ghp_${madeUp('export', 36)}` })
    for (const name of ['.env', '.env.example']) writeFile(join(home.userRoot, 'demo', name), 'A=1')
    symlinkSync(writeFile(join(home.userHome, 'private'), 'mine'), join(home.userRoot, 'demo/link'))
    const { skills, files, leftOut, withSecrets } = await cliJson(home, ['export', 'demo', '--out', 'out/demo.zip'])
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

  it('exits 1 when a skill was not imported, and says why', async () => {
    const { code, stdout } = await runCli(createDesk().home, ['import', await zipOf([skill, ['demo/nul', '']])])
    assert.equal(code, 1)
    assert.match(stdout, /Not imported: demo\/SKILL.md: nul is a file name that Windows/)
  })
})
