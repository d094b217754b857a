import assert from 'node:assert/strict'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as vscode from 'vscode'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import { readSelection } from '../../../core/library/selection/selection.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'
import { hostHome } from '../../support/runner/host-job.ts'
import { waitFor } from '../../support/wait.ts'
import { setSetting } from '../editor/rig.ts'

const { executeCommand } = vscode.commands

/** From every source, so that a check of VS Code's own would show. */
function expectDiagnostics(path: string, codes: string[]): Promise<vscode.Diagnostic[]> {
  return waitFor(`[${codes}] on ${path}`, () => {
    const diagnostics = vscode.languages.getDiagnostics(vscode.Uri.file(path))
    assert.deepEqual(diagnostics.map(({ source, code }) => `${source} ${code}`), codes.map((code) => `skill-desk ${code}`))
    return diagnostics
  }, 30_000)
}

async function open(path: string): Promise<vscode.TextDocument> {
  return (await vscode.window.showTextDocument(vscode.Uri.file(path), { preview: false })).document
}

function positionOf(document: vscode.TextDocument, text: string): vscode.Position {
  return document.positionAt(document.getText().indexOf(text) + 1)
}

describe('SKILL.md in the editor', () => {
  const home = hostHome()
  const made: string[] = []
  const folder = (root: string, name: string) => made[made.push(join(root, name)) - 1]!

  before(() => vscode.extensions.getExtension('skill-desk.dsh-skill-desk')!.activate())
  afterEach(async () => {
    await vscode.workspace.saveAll()
    await executeCommand('workbench.action.closeAllEditors')
    for (const path of made.splice(0)) rmSync(path, { recursive: true, force: true })
  })

  it('mends mentions when a resource is renamed in the Explorer, with no skill open', async () => {
    const skill = folder(home.projectRoot, 'lang-explorer')
    const path = writeFile(join(skill, 'SKILL.md'), skillText('lang-explorer', { body: 'Run `scripts/a.py`.' }))
    const edit = new vscode.WorkspaceEdit()
    edit.renameFile(vscode.Uri.file(writeFile(join(skill, 'scripts/a.py'), '')), vscode.Uri.file(join(skill, 'scripts/b.py')))
    assert.ok(await vscode.workspace.applyEdit(edit))
    await waitFor('the mention', async () => (await vscode.workspace.openTextDocument(path)).getText().includes('`scripts/b.py`'), 20_000)
  })

  it('mends them too while the server restarts for another home', async () => {
    const skill = folder(home.projectRoot, 'lang-restart')
    const document = await open(writeFile(join(skill, 'SKILL.md'), skillText('lang-restart', { body: 'Run `scripts/a.py`.' })))
    const edit = new vscode.WorkspaceEdit()
    edit.renameFile(vscode.Uri.file(writeFile(join(skill, 'scripts/a.py'), '')), vscode.Uri.file(join(skill, 'scripts/b.py')))
    await setSetting('agentsHome', join(home.dir, 'other-agents'))
    try {
      assert.ok(await vscode.workspace.applyEdit(edit))
      await waitFor('the mention', () => document.getText().includes('`scripts/b.py`'), 20_000)
    } finally {
      await setSetting('agentsHome', undefined)
    }
  })

  it('shows our findings alone: VS Code\'s own checks do not double or contradict them', async () => {
    const text = '---\nname: lang-own\nwhenToUse: x\nsome-other-agents-key: y\n---\n# A\n[a](gone.md) [b](#a)\n'
    const paths = [home.projectRoot, home.userRoot, join(home.workspace, 'lang-pack')].map((root) => writeFile(join(folder(root, 'lang-own'), 'SKILL.md'), text))
    for (const path of paths) {
      assert.equal((await open(path)).languageId, 'markdown')
      await expectDiagnostics(path, ['description.missing', 'link.missing'])
    }
    // The control: under VS Code's own language for skills, its checks do fire, and ours still do.
    if (!(await vscode.languages.getLanguages()).includes('skill')) return
    const control = await vscode.languages.setTextDocumentLanguage(await open(paths[2]!), 'skill')
    await waitFor('both kinds', () => new Set(vscode.languages.getDiagnostics(control.uri).map(({ source }) => source === 'skill-desk')).size === 2)
    for (const path of paths.slice(0, 2)) await expectDiagnostics(path, ['description.missing', 'link.missing'])
  })

  it('repairs a flat skill with Fix All', async () => {
    const path = writeFile(folder(home.userRoot, 'lang-flat.md'), '--- \nname: Flat One\ndescription: a: b\n---\nBody\n')
    const document = await open(path)
    await expectDiagnostics(path, ['fence.opening', 'yaml.needs-quotes'])
    await executeCommand('editor.action.fixAll')
    await expectDiagnostics(path, [])
    assert.equal(document.getText(), '---\nname: lang-flat\ndescription: "a: b"\n---\nBody\n')
  })

  it('links a resource once it exists, and lets its warning be switched off', async () => {
    const path = writeSkill(home.userRoot, 'lang-links', { body: '[a](one.md) [b](two.md) `one.md`' })
    const document = await open(path)
    await expectDiagnostics(path, ['link.missing', 'link.missing'])
    const resource = writeFile(join(folder(home.userRoot, 'lang-links'), 'one.md'), '')
    const [warning] = await expectDiagnostics(path, ['link.missing'])
    const links = await executeCommand<vscode.DocumentLink[]>('vscode.executeLinkProvider', document.uri)
    assert.equal(links.find(({ range }) => range.contains(positionOf(document, '`one')))?.target?.fsPath, resource)

    const actions = await executeCommand<vscode.CodeAction[]>('vscode.executeCodeActionProvider', document.uri, warning!.range, 'quickfix')
    const { command, arguments: args } = actions.find(({ title }) => title.includes('link.missing'))!.command!
    await executeCommand(command, ...args!)
    await expectDiagnostics(path, [])
    await vscode.workspace.getConfiguration('skillDesk.checks').update('ignore', undefined, true)
    await expectDiagnostics(path, ['link.missing'])
  })

  it('renames a skill with its unsaved edits, its tab and its selection', async () => {
    const desk = locateDesk({}, home.env)
    const path = writeSkill(home.userRoot, 'lang-old')
    const newPath = join(folder(home.userRoot, 'lang-new'), 'SKILL.md')
    await changeSelection(desk, { add: [{ path }] })
    const document = await open(path)
    await expectDiagnostics(path, [])
    await vscode.window.activeTextEditor!.edit((edit) => edit.insert(document.positionAt(Infinity), 'Unsaved.'))
    await executeCommand('vscode.executeDocumentRenameProvider', document.uri, positionOf(document, 'lang-old'), 'lang-new')

    assert.match(readFileSync(newPath, 'utf8'), /^name: lang-new$[^]*Unsaved\.$/m)
    assert.equal(existsSync(dirname(path)), false)
    await waitFor('the tab', () => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).map(({ input }) => (input as vscode.TabInputText).uri.fsPath).join() === newPath)
    assert.ok(readSelection(desk).skills.some(({ name }) => name === 'lang-new'))
    await changeSelection(desk, { remove: ['lang-new'] })
  })

  it('starts a new skill from a template', async () => {
    const skill = folder(home.projectRoot, 'lang-tool')
    await executeCommand('skillDesk.newSkill', { template: 'tool', shelf: 'project', name: 'lang-tool', description: 'Counts: words.' })
    assert.equal(vscode.window.activeTextEditor?.document.uri.fsPath, join(skill, 'SKILL.md'))
    assert.ok(existsSync(join(skill, 'plugin.js')))
  })

  it('fills Problems for skills that are not open with Check Library', async () => {
    const path = writeFile(join(folder(home.userRoot, 'lang-closed'), 'SKILL.md'), '---\nname: Closed\ndescription: d\n---\n')
    await executeCommand('skillDesk.checkLibrary')
    await expectDiagnostics(path, ['name.invalid'])
    writeFile(path, skillText('lang-closed'))
    await expectDiagnostics(path, [])
  })
})
