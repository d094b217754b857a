import assert from 'node:assert/strict'
import { rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Range } from 'vscode-languageserver'
import { setTimeout as sleep } from 'node:timers/promises'
import { CHECK_LIBRARY_COMMAND } from '../../../language-server/lsp/protocol.ts'
import { fileCandidate } from '../../../core/features/review/file-candidate.ts'
import { candidateFile } from '../../../core/library/candidate.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'
import { SERVER_PATH, uriOf } from '../../support/lsp.ts'
import { startProcess } from '../../support/process.ts'
import { useServer } from './session.ts'

const BROKEN = '---\nname: Broken One\ndescription: Does it.\n---\n'

describe('language server: diagnostics', () => {
  const session = useServer({ ignore: 'not a list' })

  it('marks the exact characters, counted in UTF-16, and follows each keystroke', async () => {
    const document = await session.openText('typed', '---\r\nname: typed\r\ndescription: 😀整理: 日志\r\n---\r\n')
    const [error] = await document.expect(['yaml.needs-quotes'])
    assert.deepEqual([error!.source, error!.severity, error!.range], ['skill-desk', 1, Range.create(2, 17, 2, 18)])
    assert.deepEqual(await document.change('', error!.range), [])
    await document.change(':', Range.create(2, 17, 2, 17))
    await document.notify('didClose')
    await document.expect([])
  })

  it('warns once of another agent’s variable, and mends every place from any of them', async () => {
    const document = await session.openSkill('foreign', 'Run ${CLAUDE_SKILL_DIR}/a.md.\nThen ${CLAUDE_SKILL_DIR}/b.md.', { 'a.md': '', 'b.md': '' })
    const [{ relatedInformation: [{ location }] }] = await document.expect(['agent.variable'])
    const [fix] = await document.ask('codeAction', { range: location.range, context: { diagnostics: [] } })
    assert.equal(location.range.start.line, 6)
    assert.equal(document.with(fix.edit.changes[document.uri]), skillText('foreign', { body: 'Run a.md.\nThen b.md.' }))
  })

  it('serves a SKILL.md anywhere, under any language id, and a flat skill in a root', async () => {
    const { client, home } = session
    for (const [path, languageId] of [
      [join(home.dir, 'elsewhere/a/SKILL.md'), 'skill'], [join(home.projectRoot, 'flat.md'), 'plaintext'], ['untitled:SKILL.md', 'markdown'],
    ]) await (await client.open(path!, BROKEN, languageId)).expect(['name.invalid'])
  })

  it('says nothing of other Markdown, nor of a README in a root', async () => {
    const { client, home } = session
    const note = await client.open(join(home.workspace, 'notes.md'), BROKEN)
    await (await client.open(join(home.userRoot, 'README.md'), '# My skills\n')).expect([])
    assert.deepEqual(await note.ask('documentSymbol'), [])
    assert.equal(client.diagnosticsOf(note.uri), undefined)
  })

  it('follows the disk: a missing file, its anchor, and its removal', async () => {
    const document = await session.openSkill('follows', 'See [the guide](references/deep/guide.md#set-up).')
    const guide = join(session.home.userRoot, 'follows/references/deep/guide.md')
    assert.equal(document.textAt((await document.expect(['link.missing']))[0]!.range), 'references/deep/guide.md')
    writeFile(guide, '# Other\n')
    await document.expect(['link.no-anchor'])
    writeFile(guide, '# Set up\n')
    await document.expect([])
    rmSync(dirname(dirname(guide)), { recursive: true })
    await document.expect(['link.missing'])
    writeFile(guide, '# Set up\n')
    await document.expect([])
    rmSync(join(session.home.userRoot, 'follows'), { recursive: true })
    await document.expect(['link.missing'])
    writeFile(guide, '# Set up\n')
    await document.expect([])
  })

  it('names the skill that hides this one, for as long as it does', async () => {
    const document = await session.openSkill('review', 'Mine.')
    await document.expect([])
    const winner = writeSkill(session.home.projectRoot, 'review')
    const [hidden] = await document.expect(['name.hidden'])
    assert.ok(String(hidden!.message).includes(winner))
    assert.equal(hidden!.relatedInformation![0]!.location.uri, uriOf(winner))
    writeFile(winner, skillText('other-name'))
    await document.expect([])
  })

  for (const [name, code, saved] of [
    ['utf-16', 'file.not-utf8', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['utf-16-unmarked', 'file.binary', (text: string) => Buffer.from(text, 'utf16le')],
    ['carriage-returns', 'fence.opening', (text: string) => text.replaceAll('\n', '\r')],
  ] as const) {
    it(`reports a file that the editor shows well but that is saved with ${name}`, async () => {
      const text = skillText(name)
      const path = writeFile(join(session.home.userRoot, name, 'SKILL.md'), saved(text))
      const document = await session.client.open(path, text)
      await document.expect([code])
      writeFile(path, text)
      await document.notify('didSave')
      await document.expect([])
    })
  }

  it('reports places where DSH does not look', async () => {
    const { client, home } = session
    await (await client.open(join(home.userRoot, 'team/deploy/SKILL.md'), skillText('deploy'))).expect(['file.too-deep'])
    await (await client.open(join(home.userRoot, 'lower/skill.md'), skillText('lower'))).expect(['file.wrong-name'])
  })

  it('tells every skill of a looping link, which hides them all', async () => {
    const document = await session.openSkill('bystander', 'Steps.')
    const loop = join(session.home.userRoot, 'loop')
    symlinkSync(loop, loop)
    assert.ok(String((await document.expect(['root.unreadable']))[0]!.message).includes(loop))
    rmSync(loop)
    await document.expect([])
  })

  it('finds a candidate\'s resources beside the skill that it updates', async () => {
    const desk = locateDesk({}, session.home.env)
    const target = writeSkill(session.home.userRoot, 'updated')
    writeFile(join(dirname(target), 'there.md'), '')
    const text = skillText('updated', { body: '[a](there.md) [b](gone.md)' })
    const skills = [{ name: 'updated', text, target: { name: 'updated', path: target, text: skillText('updated') } }]
    const { candidate } = await fileCandidate(desk, { kind: 'update', origin: 'drafted', reason: '', evidence: [], skills })
    const document = await session.client.open(candidateFile(desk, candidate, candidate.proposals[0]!))
    assert.equal(document.textAt((await document.expect(['link.missing']))[0]!.range), 'gone.md')
  })

  it('lets a warning be switched off, but no error', async () => {
    const configure = (ignore: string[]) =>
      session.client.connection.sendNotification('workspace/didChangeConfiguration', { settings: { skillDesk: { checks: { ignore } } } })
    const document = await session.openText('quiet', `${BROKEN}[a](gone.md)\n`)
    await document.expect(['name.invalid', 'link.missing'])
    await configure(['name.invalid', 'link.missing'])
    await document.expect(['name.invalid'])
    await configure([])
    await document.expect(['name.invalid', 'link.missing'])
  })

  it('explains itself when started without --stdio', async () => {
    const { code, stderr } = await startProcess(process.execPath, [SERVER_PATH], { env: session.home.env }).exit
    assert.deepEqual([code, stderr.split('\n')[0]], [2, 'Usage: skill-desk-lsp --stdio'])
  })
})

describe('language server: Check Library', () => {
  const session = useServer({ translations: { 'DSH will not load this skill: it has no description. Say what it does and when to use it.': '缺少描述。' } })

  it('publishes the skills that are not open, and keeps them current', async () => {
    const { client, home } = session
    const broken = writeFile(join(home.userRoot, 'broken/SKILL.md'), BROKEN)
    const terse = writeFile(join(home.projectRoot, 'terse.md'), '---\nname: terse\n---\n')
    const hidden = writeSkill(home.userRoot, 'twin')
    const winner = writeSkill(home.projectRoot, 'twin')
    const summary = await client.connection.sendRequest('workspace/executeCommand', { command: CHECK_LIBRARY_COMMAND })
    assert.deepEqual(summary, { skills: 4, broken: 2, withWarnings: 1, unchecked: 0 })
    assert.equal((await client.expect(uriOf(terse), ['description.missing']))[0]!.message, '缺少描述。')
    await client.expect(uriOf(hidden), ['name.hidden'])

    const document = await client.open(broken)
    await document.change(skillText('broken'))
    await document.notify('didClose')
    await document.expect(['name.invalid'])
    writeFile(broken, skillText('broken'))
    await document.expect([])

    rmSync(terse)
    rmSync(dirname(winner), { recursive: true })
    await client.expect(uriOf(terse), [])
    await client.expect(uriOf(hidden), [])
  })

  for (const isOpen of [true, false]) {
    it(`follows a checkout that takes the whole root away and brings it back, with the skill ${isOpen ? 'open' : 'closed'}`, async () => {
      const { client, home } = session
      const write = () => writeSkill(home.projectRoot, `linked-${isOpen}`, { body: '[a](references/deep/a.md)' })
      const path = write()
      await client.connection.sendRequest('workspace/executeCommand', { command: CHECK_LIBRARY_COMMAND })
      if (isOpen) await client.open(path)
      for (let round = 0; round < 2; round++) {
        await client.expect(uriOf(path), ['link.missing'])
        writeFile(join(path, '../references/deep/other.md'), '')
        await sleep(100)
        writeFile(join(path, '../references/deep/a.md'), '')
        await client.expect(uriOf(path), [])
        rmSync(dirname(home.projectRoot), { recursive: true })
        await sleep(100)
        write()
      }
    })
  }

  it('offers to create a missing file, and lists Fix All once', async () => {
    const actionsAt = async (document, text) => {
      const range = { start: document.after(text), end: document.after(text) }
      return (await document.ask('codeAction', { range, context: { diagnostics: [] } })).map(({ title }) => title)
    }
    assert.deepEqual(await actionsAt(await session.openSkill('lacking', '[a](scripts/a.sh)'), '(scripts'), ['Create scripts/a.sh'])
    const titles = await actionsAt(await session.openText('faults', '---\nname: Two Faults\ndescription: a: b\n---\n'), 'a:')
    assert.equal(titles.filter((title) => title.startsWith('Fix all')).length, 1)
  })
})
