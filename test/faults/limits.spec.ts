import assert from 'node:assert/strict'
import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECK_LIBRARY_COMMAND } from '../../language-server/lsp/protocol.ts'
import { MAX_FRONT_MATTER_BYTES, MAX_IMPORT_FILES, MAX_INJECTED_SKILLS, MAX_SKILL_BYTES } from '../../core/base/limits.ts'
import { cliJson, runCli } from '../support/cli.ts'
import { draftOf, propose, snapshot } from '../support/desk.ts'
import { createHome, skillText, tempDir, writeFile, writeSkill } from '../support/home.ts'
import { LspClient, uriOf } from '../support/lsp.ts'
import { metered } from '../support/meter.ts'
import { withFences } from '../unit/format/marked.ts'
import { type Entry, folderOf, withLastEntry, zipOf } from '../unit/transfer/sources.ts'

/** A refusal needs about half of this memory and a tenth of this time. Reading what it refuses would need far more. */
const CAP = { peakBytes: 200 * 1024 * 1024, cpuMs: 5000 }

const KEYS = 'name: demo\ndescription: Does it.\n'
const laughs = Array.from({ length: 30 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}, *l${level}]`).join('\n')
const withAliases = (count: number) => withFences(KEYS + Array.from({ length: count }, (_, index) => `k${index}: [&a${index} x, *a${index}]`).join('\n'))
const ofBytes = (bytes: number) => withFences(KEYS, '').padEnd(bytes, 'x\n')
const withFrontMatterOf = (bytes: number) => withFences(`${KEYS}notes: `.padEnd(bytes - 1, 'x'))

/** A number is the size of a sparse file. */
const SKILLS: [what: string, content: string | number, limit: RegExp][] = [
  ['a SKILL.md of 2 MB and a byte', ofBytes(MAX_SKILL_BYTES + 1), /2 MB/],
  ['a SKILL.md of 90 MB', 90 * 2 ** 20, /2 MB/],
  ['a SKILL.md of 4 GB', 2 ** 32, /(?:2|100) MB/],
  ['front matter of 64 KB and a byte', withFrontMatterOf(MAX_FRONT_MATTER_BYTES + 1), /64 KB/],
  ['front matter of 64 KB in Chinese', withFences(`${KEYS}notes: ${'周'.repeat(MAX_FRONT_MATTER_BYTES / 3)}`), /64 KB/],
  ['front matter 9,000 levels deep', withFences(`${KEYS}deep: ${'['.repeat(9000)}${']'.repeat(9000)}`), /200 levels/],
  ['101 aliases', withAliases(101), /100 YAML aliases/],
  ['aliases that multiply', withFences(`${KEYS}l0: &l0 x\n${laughs}`), /100 YAML aliases/],
]

function write(path: string, content: string | number): string {
  writeFile(path, typeof content === 'string' ? content : skillText('demo'))
  if (typeof content === 'number') truncateSync(path, content)
  return path
}

describe('input past a limit', () => {
  let home: ReturnType<typeof metered>
  beforeEach(() => void (home = metered(createHome())))

  function assertUnderCap() {
    const usage = home.usage()
    assert.ok(usage.peakBytes < CAP.peakBytes && usage.cpuMs < CAP.cpuMs, JSON.stringify(usage))
  }

  async function assertRefused(args: string[], cause: RegExp) {
    const { code, stdout, stderr } = await runCli(home, args)
    assert.match(stdout + stderr, cause, args.join(' '))
    assert.equal(code, 1, args.join(' '))
    assertUnderCap()
  }

  for (const [what, content, limit] of SKILLS) {
    describe(what, () => {
      it('is refused by check, import and inject', async () => {
        await assertRefused(['import', join(write(join(home.workspace, 'demo/SKILL.md'), content), '..')], limit)
        await assertRefused(['import', write(join(home.workspace, 'flat.md'), content)], limit)
        if (typeof content === 'string') await assertRefused(['import', await zipOf([['demo/SKILL.md', content]])], limit)
        write(join(home.userRoot, 'demo/SKILL.md'), content)
        await assertRefused(['check', '--fix'], limit)
        await assertRefused(['inject', 'add', 'demo'], limit)
        assert.deepEqual([await cliJson(home, ['list']), (await cliJson(home, ['inject', 'list'])).selected], [[], []])
      })

      it('is refused by accept, where a candidate was edited to it', async () => {
        const { id, file } = await propose(home, draftOf('demo'))
        write(file, content)
        await assertRefused(['accept', id], limit)
        assert.deepEqual(snapshot(home.userRoot), {})
      })

      it('is not injected, where a selected skill grew to it', async () => {
        const path = writeSkill(home.userRoot, 'demo')
        await cliJson(home, ['inject', 'add', 'demo'])
        write(path, content)
        assert.match((await cliJson(home, ['inject', 'list'])).skills[0].reason, limit)
        assertUnderCap()
      })

      it('is refused by the language server, on disk and in the editor', async () => {
        const path = write(join(home.userRoot, 'demo/SKILL.md'), content)
        const client = await LspClient.start(home)
        await client.connection.sendRequest('workspace/executeCommand', { command: CHECK_LIBRARY_COMMAND })
        const onDisk = client.diagnosticsOf(uriOf(path))!
        const document = await client.open(path, '')
        const typed = await document.change(typeof content === 'string' ? content : ofBytes(2 * MAX_SKILL_BYTES))
        for (const diagnostics of [onDisk, typed]) assert.match(diagnostics.map(({ message }) => message).join(), limit)
        await client.stop()
        assertUnderCap()
      })
    })
  }

  it('starts only past the limit', async () => {
    const texts = [ofBytes(MAX_SKILL_BYTES), withFrontMatterOf(MAX_FRONT_MATTER_BYTES), withAliases(100)]
    texts.forEach((text, index) => write(join(home.workspace, `${index}/demo/SKILL.md`), text))
    assert.match((await runCli(home, ['check', '.'])).stdout, /DSH loads 3 of 3/)
  })

  it('is refused by inject at the 17th skill', async () => {
    const names = Array.from({ length: MAX_INJECTED_SKILLS + 1 }, (_, index) => `skill-${index}`)
    for (const name of names) writeSkill(home.userRoot, name)
    await assertRefused(['inject', 'add', ...names], /At most 16/)
    await cliJson(home, ['inject', 'add', ...names.slice(1)])
    await assertRefused(['inject', 'add', names[0]!], /At most 16/)
  })

  describe('in an import', () => {
    const skill: Entry = ['demo/SKILL.md', skillText('demo')]
    const zeros = (megabytes: number): Entry => ['demo/zeros', Buffer.alloc(megabytes * 2 ** 20)]
    const empties = (count: number, folder = 'demo') => Array.from({ length: count }, (_, index): Entry => [`${folder}/${index}`, ''])

    /** The directory names one packed megabyte again and again. */
    const overlapping = (zip: Buffer) => {
      const [last, end] = [zip.lastIndexOf('PK\x01\x02'), zip.lastIndexOf('PK\x05\x06')]
      const tail = Buffer.from(zip.subarray(end))
      for (const at of [8, 10]) tail.writeUInt16LE(5002, at)
      return Buffer.concat([zip.subarray(0, end), ...Array(5000).fill(zip.subarray(last, end)), tail])
    }
    const sparseFolder = () => {
      const folder = folderOf({ 'demo/SKILL.md': skillText('demo') })
      for (const name of ['a', 'b']) write(join(folder, 'demo', name), 51 * 2 ** 20)
      return folder
    }
    const crowdedFolder = () => {
      const folder = folderOf({ 'demo/SKILL.md': skillText('demo') })
      for (const [path] of empties(MAX_IMPORT_FILES)) writeFileSync(join(folder, path as string), '')
      return folder
    }
    const SOURCES: [string, () => string | Promise<string>, RegExp][] = [
      ['a folder of 102 MB', sparseFolder, /100 MB/],
      ['a folder of 10,001 files', crowdedFolder, /10,000 files/],
      ['a zip of 10,001 files', () => zipOf([skill, ...empties(MAX_IMPORT_FILES)], { compress: false }), /10,000 files/],
      ['a zip that unpacks to 101 MB', () => zipOf([skill, zeros(101)]), /100 MB/],
      ['a zip that declares 4 GB', () => zipOf([skill, zeros(1)], { edit: withLastEntry({ bytes: 4e9 }) }), /100 MB/],
      ['a zip that declares 10 bytes and unpacks to 300 MB', () => zipOf([skill, zeros(300)], { edit: withLastEntry({ bytes: 10 }) }), /declares/],
      ['a zip that declares 1 MB and unpacks to 300 MB', () => zipOf([skill, zeros(300)], { edit: withLastEntry({ bytes: 2 ** 20 }) }), /declares/],
      ['a zip that declares 4 GB of packed data', () => zipOf([skill, zeros(1)], { edit: withLastEntry({ packedBytes: 4e9 }) }), /declares/],
      ['a zip whose entries overlap, 5 GB in all', () => zipOf([skill, zeros(1)], { edit: overlapping }), /100 MB/],
      ['a zip with a path of 30,000 folders', () => zipOf([skill, [`${'a/'.repeat(30_000)}b`, '']]), /limit of 1024 bytes/],
      ['4 GB that are no zip', () => write(join(tempDir(), 'a.zip'), 2 ** 32), /cannot be read as a zip/],
    ]
    for (const [what, make, cause] of SOURCES) {
      it(`is refused, and nothing filed, for ${what}`, async () => {
        await assertRefused(['import', await make()], cause)
        assert.deepEqual(await cliJson(home, ['list']), [])
      })
    }
  })
})
