import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type Location, RenameFile, type TextDocumentEdit, type TextEdit, type WorkspaceEdit } from 'vscode-languageserver'
import { TextDocument } from 'vscode-languageserver-textdocument'
import { cliJson, runCli } from '../../support/cli.ts'
import { skillText, writeSkill } from '../../support/home.ts'
import { type OpenDocument, uriOf } from '../../support/lsp.ts'
import { waitFor } from '../../support/wait.ts'
import { useServer } from './session.ts'

/** Each file's text after the edit, or where it moves to, by its path below `folder`. */
function outcome(edit: WorkspaceEdit, folder: string): [string, string][] {
  const short = (uri: string) => relative(folder, fileURLToPath(uri)).replaceAll('\\', '/')
  const changes = edit.documentChanges as (RenameFile | TextDocumentEdit)[]
  assert.ok(!changes.slice(0, -1).some(RenameFile.is), 'a file must be edited before it moves')
  return changes.map((change) => {
    if (RenameFile.is(change)) return [short(change.oldUri), `moves to ${short(change.newUri)}`]
    const { uri } = change.textDocument
    const document = TextDocument.create(uri, '', 0, readFileSync(fileURLToPath(uri), 'utf8'))
    return [short(uri), TextDocument.applyEdits(document, change.edits as TextEdit[])]
  })
}

describe('language server: rename', () => {
  const session = useServer()
  const rename = (document: OpenDocument, at: string, newName: string) => document.ask<WorkspaceEdit>('rename', { position: document.after(at), newName })

  it('moves a resource and mends its mentions, in the files beside the skill too', async () => {
    const body = (path: string, encoded = path) => `[${path}](./${encoded}#a) \`${path}\`\n\`\`\`\ncat {baseDir}/${path} other/references/a.md\n\`\`\``
    const files = { 'references/a.md': '# A\n[b](b.md)', 'references/b.md': '[a](a.md) and `references/a.md`' }
    const document = await session.openSkill('moves', body('references/a.md'), files)
    assert.deepEqual(outcome(await rename(document, '`references/a', 'docs/(1).md'), join(session.home.userRoot, 'moves')).sort(), [
      ['SKILL.md', skillText('moves', { body: body('docs/(1).md', 'docs/%281%29.md') })],
      ['references/a.md', '# A\n[b](../references/b.md)'],
      ['references/a.md', 'moves to docs/(1).md'],
      ['references/b.md', '[a](../docs/%281%29.md) and `docs/(1).md`'],
    ])
    await assert.rejects(rename(document, '`references/a', '../out.md'), /cannot be the path of a file in a skill/)
    await assert.rejects(rename(document, '`references/a', 'references/b.md'), /already exists/)
  })

  it('finds the skills that mention a skill or its file, and mends them when the file is renamed', async () => {
    const caller = writeSkill(session.home.userRoot, 'caller', { body: 'Use /called, not /called-twice.\nSee [it](../called/docs/a.md).' })
    const document = await session.openSkill('called', '[a](docs/a.md)', { 'docs/a.md': '' })
    const placesOf = async (at: string) =>
      (await document.ask<Location[]>('references', { position: document.after(at), context: { includeDeclaration: false } }))
        .map(({ uri, range }) => `${relative(session.home.userRoot, fileURLToPath(uri))}:${range.start.line}`)
    assert.deepEqual(await placesOf('name: call'), ['caller/SKILL.md:5', 'caller/SKILL.md:6'])
    assert.deepEqual(await placesOf('(docs/a'), ['called/SKILL.md:5', 'caller/SKILL.md:6'])
    const edited = new Map(outcome(await rename(document, '(docs/a', 'docs/b.md'), session.home.userRoot))
    assert.equal(edited.get('caller/SKILL.md'), readFileSync(caller, 'utf8').replace('a.md', 'b.md'))
  })

  it('takes a path with spaces and Chinese, and refuses one that some system could not hold', async () => {
    const document = await session.openSkill('names', '[a](docs/a.md)', { 'docs/a.md': '', 'docs/b.md': '' })
    assert.deepEqual(outcome(await rename(document, '(docs/a', '参考/周 报.md'), join(session.home.userRoot, 'names')), [
      ['SKILL.md', skillText('names', { body: '[a](参考/周%20报.md)' })],
      ['docs/a.md', 'moves to 参考/周 报.md'],
    ])
    for (const path of ['aux.md', 'COM1/a.md', 'docs\\c.md', 'C:/a.md', 'c:a.md', '/a.md', 'docs/../../a.md', 'a.md.', 'docs /a.md', '']) {
      await assert.rejects(rename(document, '(docs/a', path), /cannot be the path/, path)
    }
    for (const path of ['docs/B.md', 'skill.md', 'Docs', 'docs/b.md/a.md']) await assert.rejects(rename(document, '(docs/a', path), /clashes|already exists/, path)
    assert.equal(outcome(await rename(document, '(docs/a', 'docs/A.md'), join(session.home.userRoot, 'names')).length, 2)
  })

  it('mends a mention of a Chinese folder that Chinese words run into', async () => {
    const document = await session.openSkill('glued', '先读参考/a.md再运行', { '参考/a.md': '' })
    assert.equal(outcome(await rename(document, '参考/', '参考/b.md'), session.home.userRoot)[0]![1], skillText('glued', { body: '先读参考/b.md再运行' }))
  })

  it('refuses to move a folder into itself', async () => {
    const document = await session.openSkill('nested', '[a](docs/)', { 'docs/a.md': '' })
    await assert.rejects(rename(document, '(do', 'docs/old'), /cannot be the path/)
  })

  it('gives a skill with a name that Windows reserves a folder that it does not, in a root or outside', async () => {
    const pack = join(session.home.workspace, 'reserved')
    const outside = await session.client.open(writeSkill(pack, 'one'))
    assert.deepEqual(outcome(await rename(outside, 'name: o', 'aux'), pack).at(-1), ['one', 'moves to aux-skill'])
    const inRoot = await session.openSkill('device', 'Steps.')
    for (const name of ['../x', 'C:\\x', 'x.', '周报']) await assert.rejects(rename(inRoot, 'name: de', name), /not a skill name/)
    await rename(inRoot, 'name: de', 'con')
    assert.match(readFileSync(join(session.home.userRoot, 'con-skill/SKILL.md'), 'utf8'), /^name: con$/m)
    session.client.shown.length = 0
  })

  it('mends the mentions when the editor renames a folder of a skill that is not open', async () => {
    const folder = join(session.home.userRoot, 'closed')
    await (await session.openSkill('closed', 'In `scripts/`: [run](scripts/run.py)', { 'scripts/run.py': '' })).notify('didClose')
    const files = [{ oldUri: uriOf(join(folder, 'scripts')), newUri: uriOf(join(folder, 'bin')) }]
    const edit = await session.client.connection.sendRequest<WorkspaceEdit>('workspace/willRenameFiles', { files })
    assert.deepEqual(outcome(edit, folder), [['SKILL.md', skillText('closed', { body: 'In `bin/`: [run](bin/run.py)' })]])
  })

  it('offers no rename on prose, nor on another skill\'s file', async () => {
    writeSkill(session.home.userRoot, 'neighbour')
    const document = await session.openSkill('modest', 'Prose and [x](../neighbour/SKILL.md)')
    for (const at of ['Pro', '../neigh']) assert.equal(await document.ask('prepareRename', { position: document.after(at) }), null)
    const flat = await session.client.open(join(session.home.userRoot, 'flat.md'), skillText('flat', { body: '[x](neighbour/SKILL.md)' }))
    assert.equal(await flat.ask('prepareRename', { position: flat.after('(neigh') }), null)
  })

  it('renames a skill in a root with its folder, selection and history, and Undo reverses it', async () => {
    const { home, client } = session
    const document = await session.openSkill('old-name', 'Steps.', { 'a.txt': 'kept' })
    await cliJson(home, ['inject', 'add', 'old-name'])
    await assert.rejects(rename(document, 'name: old', 'New Name'), /not a skill name/)
    await assert.rejects(rename(document, 'name: old', 'neighbour'), /already a skill named/)
    await rename(document, 'name: old', 'new-name')

    assert.match(readFileSync(join(home.userRoot, 'new-name/SKILL.md'), 'utf8'), /^name: new-name$/m)
    assert.equal(readFileSync(join(home.userRoot, 'new-name/a.txt'), 'utf8'), 'kept')
    // Windows removes a watched folder only once the watch has ended.
    await waitFor('the old folder to go', () => !existsSync(join(home.userRoot, 'old-name')), 10_000)
    assert.deepEqual(client.shown, [uriOf(join(home.userRoot, 'new-name/SKILL.md'))])
    assert.match((await runCli(home, ['inject', 'list'])).stdout, /new-name/)
    assert.equal((await cliJson<unknown[]>(home, ['history', 'new-name'])).length, 2)
    await cliJson(home, ['undo'])
    assert.equal(readFileSync(join(home.userRoot, 'old-name/SKILL.md'), 'utf8'), skillText('old-name', { body: 'Steps.' }))
  })

  it('refuses to leave unsaved edits behind', async () => {
    const document = await session.openSkill('unsaved', 'Steps.')
    await document.change(skillText('unsaved', { body: 'More steps.' }))
    await assert.rejects(rename(document, 'name: un', 'other'), /Save the skill/)
  })

  it('leaves the move to the editor outside a root', async () => {
    const pack = join(session.home.workspace, 'pack')
    const document = await session.client.open(writeSkill(pack, 'one', { description: 'd', body: 'b' }))
    assert.deepEqual(outcome(await rename(document, 'name: o', 'two'), pack), [
      ['one/SKILL.md', skillText('two', { description: 'd', body: 'b' })],
      ['one', 'moves to two'],
    ])
  })
})
