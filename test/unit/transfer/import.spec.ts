import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { parseSkill } from '../../../core/text/front-matter/skill-file.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { listPending } from '../../../core/library/candidate.ts'
import { importFrom } from '../../../core/features/transfer/import-skills.ts'
import { otherAgentsFolders } from '../../../core/features/transfer/other-agents.ts'
import { runCli } from '../../support/cli.ts'
import { createDesk, read, refusal, snapshot } from '../../support/desk.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../../support/home.ts'
import { type Entry, folderOf, withLastEntry, zipOf } from './sources.ts'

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
    const source = folderOf({ 'nul.md': skillText('nul', { body: '\0' }), 'notes.md': '# Notes', 'wide.md': Buffer.from(`\ufeff${skillText('wide')}`, 'utf16le') })
    assert.deepEqual((await importFrom(desk, source)).map(({ message }) => /NUL|UTF-8/.exec(message)?.[0]), ['NUL', 'UTF-8'])
    assert.match((await importFrom(desk, join(source, 'notes.md')))[0].error, /front matter/)
  })

  it('does not file again what is waiting or accepted, and names two namesakes apart', async () => {
    writeSkill(home.userRoot, 'had')
    const source = folderOf({ 'had/SKILL.md': skillText('had'), 'a/SKILL.md': skillText('twin'), 'b/SKILL.md': skillText('twin', { body: 'Other.' }) })
    assert.deepEqual(outcomes(await importFrom(desk, source)), ['filed a-twin', 'filed b-twin', 'present had'])
    assert.deepEqual(outcomes(await importFrom(desk, source)), ['present a-twin', 'present b-twin', 'present had'])
    assert.equal(listPending(desk).length, 2)
  })

  it('takes the fullest of several copies, and names the others', async () => {
    const source = folderOf({ 'a/SKILL.md': skillText('twin'), 'b/SKILL.md': skillText('twin'), 'b/notes.md': 'x', 'c/SKILL.md': skillText('twin') })
    assert.deepEqual((await importFrom(desk, source)).map(({ path, copies }) => [path, copies]), [['b/SKILL.md', ['a/SKILL.md', 'c/SKILL.md']]])
  })

  for (const [written, description, repaired] of [
    ['name: demo\ndescription: Post to #ops daily', 'Post to #ops daily', true],
    ['name: Demo\ndescription: 当用户说"看 issue #12"时', '当用户说"看 issue #12"时', true],
    ['name: demo\ndescription: Posts it. # keep this short', 'Posts it.', false],
  ] as const) {
    it(`takes the description of ${JSON.stringify(written)} as it was meant`, async () => {
      const [filed] = await importFrom(desk, folderOf({ 'demo/SKILL.md': `---\n${written}\n---\n` }))
      await acceptCandidate(desk, filed.id)
      assert.deepEqual([parseSkill(read(join(home.userRoot, 'demo/SKILL.md'))).fields.description, filed.repaired], [description, repaired])
    })
  }

  it('knows a skill with a cut description that the user already has', async () => {
    const text = '---\nname: demo\ndescription: Post to #ops\n---\n'
    writeFile(join(home.userRoot, 'demo/SKILL.md'), text)
    assert.deepEqual(outcomes(await importFrom(desk, folderOf({ 'demo/SKILL.md': text }))), ['present demo'])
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

  for (const [own, link] of [['skill.md', 'notes.md'], ['SKILL.md', 'assets/SKILL.md']] as const) {
    it(`lets no private note in through the link ${link} beside a ${own}`, async () => {
      const source = folderOf({ [`demo/${own}`]: skillText('demo'), 'demo/assets/a': '' })
      symlinkSync(writeFile(join(home.userHome, 'diary.md'), 'mine'), join(source, 'demo', link))
      assert.match((await importFrom(desk, source))[0].message, /leads outside/)
    })
  }

  it('keeps folders with GBK names apart, and names the cause for a resource with one', async () => {
    // 周报, 月报, 参考, and 診, whose second byte is a backslash.
    const [weekly, monthly, reference, slashed] = ['d6dcb1a8', 'd4c2b1a8', 'b2cebfbc', 'd45c'].map((hex) => Buffer.from(hex, 'hex').toString('latin1'))
    const gbk = (path: string) => Buffer.from(path, 'latin1')
    const results = await importFrom(desk, await zipOf([
      [gbk(`${weekly}/SKILL.md`), skillText('weekly')], [gbk(`${monthly}\\SKILL.md`), skillText('monthly')], [gbk(`${monthly}/a.md`), ''],
      [gbk(`${slashed}/SKILL.md`), skillText('slashed')], skill, [gbk(`demo/${reference}.md`), ''],
    ]))
    assert.match(results[0].message, /not in UTF-8.*GBK/)
    assert.deepEqual(results.slice(1).map(({ name, resources }) => [name, resources]), [['slashed', []], ['monthly', ['a.md']], ['weekly', []]])
  })

  it('does not pass over a folder that was unpacked with its GBK name', async function () {
    if (process.platform !== 'linux') this.skip() // Other systems keep no such name.
    const source = folderOf({ 'demo/SKILL.md': skillText('demo') })
    mkdirSync(Buffer.concat([Buffer.from(`${source}/`), Buffer.from('d6dcb1a8', 'hex')]))
    const [filed, refused] = await importFrom(desk, source)
    assert.equal(filed.outcome, 'filed')
    assert.match(refused.message, /not in UTF-8/)
  })

  it('gives a skill with a name that Windows reserves, or that leads elsewhere, a safe folder', async () => {
    const results = await importFrom(desk, await zipOf([['con/SKILL.md', skillText('con')], ['a b/SKILL.md', skillText('../../x')]]))
    for (const { id } of results) await acceptCandidate(desk, id)
    assert.deepEqual(Object.keys(snapshot(home.userRoot)), ['con-skill/SKILL.md', 'x/SKILL.md'])
  })

  it('refuses only the skill with a file that is packed by another method', async () => {
    const results = await importFrom(desk, await zipOf([['a/SKILL.md', skillText('a')], skill], { edit: withLastEntry({ method: 14 }) }))
    assert.deepEqual(outcomes(results), ['filed a', 'refused demo/SKILL.md'])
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

  for (const name of ['../evil.md', 'demo/../../evil.md', '/tmp/evil.md', 'C:\\evil.md', 'c:evil.md', '..\\evil.md', '\\\\host\\evil.md']) {
    it(`refuses a whole archive that has the entry ${name}`, async () => {
      await assert.rejects(importFrom(desk, await zipOf([skill, [name, 'x']])), refusal('invalid', /outside its folder/))
      assert.deepEqual(listPending(desk), [])
    })
  }

  for (const [entries, message] of [
    [[['demo/link', '/etc', 0o120777], ['demo/link/x', 'x']], /link/], [[['demo/aux.txt', 'x']], /Windows/], [[['demo/a:stream', 'x']], /Windows/],
    [[['demo/CON', 'x']], /Windows/], [[['demo/lpt1/a', 'x']], /Windows/], [[['demo/notes.', 'x']], /Windows/], [[['demo/docs /a', 'x']], /Windows/],
    [[['demo/C:/a', 'x']], /Windows/], [[['demo/.. /a', 'x']], /Windows/], [[['demo/caf\u00e9', 'a'], ['demo/cafe\u0301', 'b']], /clashes/],
    [[['demo/Docs', 'x'], ['demo/docs/b', 'x']], /clashes/], [[['demo/SKILL.md', 'again']], /clashes/],
    [[['demo/Notes.md', 'a'], ['demo/notes.md', 'b']], /clashes/], [[['demo/a', 'x'], ['demo/a/b', 'x']], /clashes/], [[['demo/skill.md', 'x']], /clashes/],
  ] as [Entry[], RegExp][]) {
    it(`refuses only the skill that has ${entries.map(([name]) => name).join(' and ')}`, async () => {
      const results = await importFrom(desk, await zipOf([skill, ...entries, ['other/SKILL.md', skillText('other')]]))
      assert.deepEqual(outcomes(results), ['refused demo/SKILL.md', 'filed other'])
      assert.match(results[0].message, message)
    })
  }

  describe('from a damaged or empty source', () => {
    for (const [what, make, expected] of [
      ['a zip that declares more than it holds', () => zipOf([skill], { edit: withLastEntry({ bytes: 5000 }) }), refusal('invalid', /size that the archive declares/)],
      ['a zip whose entry lies past its end', () => zipOf([skill], { edit: withLastEntry({ offset: 1e9 }) }), refusal('invalid', /zip archive/)],
      ['a zip with a flipped bit', () => zipOf([skill], { compress: false, edit: (bytes) => bytes.fill('s', bytes.indexOf('Steps'), bytes.indexOf('Steps') + 1) }), refusal('invalid', /checksum/)],
      ['a zip cut short', () => zipOf([skill], { edit: (bytes) => bytes.subarray(0, 60) }), refusal('invalid', /zip archive/)],
      ['a folder without skills', () => folderOf({ 'README.md': '# Hi' }), refusal('not-found', /holds no skill/)],
      ['a missing path', () => join(tempDir(), 'nothing'), refusal('not-found')],
    ] as const) {
      it(`refuses ${what} and files nothing`, async () => {
        await assert.rejects(importFrom(desk, await make()), expected)
        assert.deepEqual(listPending(desk), [])
      })
    }
  })

  it('exits 1 when a skill was not imported, and says why', async () => {
    const { code, stdout } = await runCli(createDesk().home, ['import', await zipOf([skill, ['demo/nul', '']])])
    assert.equal(code, 1)
    assert.match(stdout, /Not imported: demo\/SKILL.md: nul is a file name that Windows/)
  })

  it("finds other agents' folders", () => {
    const folders = [join(home.workspace, '.claude/skills'), join(home.dir, 'codex/skills')]
    for (const folder of folders) mkdirSync(folder, { recursive: true })
    assert.deepEqual(otherAgentsFolders([home.workspace], { CODEX_HOME: join(home.dir, 'codex') }).filter((folder) => folder.startsWith(home.dir)), folders)
  })
})
