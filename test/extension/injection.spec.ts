import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as vscode from 'vscode'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { hashOf } from '../../core/base/hash.ts'
import { deskOf, read } from '../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { hostHome } from '../support/runner/host-job.ts'
import { waitFor } from '../support/wait.ts'

const run = (command: string, ...args: unknown[]) => vscode.commands.executeCommand(`skillDesk.${command}`, ...args)

describe('injection in the extension host', () => {
  const home = hostHome()
  const desk = deskOf(home)
  const selected = (path: string) => readSelection(desk).skills.find((skill) => skill.path === path)
  const isApproved = (path: string) => selected(path)?.approved === hashOf(read(path))
  const made: string[] = []

  async function injected(text: (name: string) => string = skillText) {
    const name = `injected-${made.length}`
    const path = writeFile(join(home.projectRoot, name, 'SKILL.md'), text(name))
    made.push(path)
    await run('inject', { path })
    return path
  }

  async function appendAndSave(document: vscode.TextDocument, text: string, at = document.lineAt(document.lineCount - 1).range.end) {
    const edit = new vscode.WorkspaceEdit()
    edit.insert(document.uri, at, text)
    await vscode.workspace.applyEdit(edit)
    await document.save()
    await waitFor('the save', () => read(document.uri.fsPath).includes(text))
  }

  /** Saves are handled in order, so once a later one has approved, an earlier one never will. */
  async function settle() {
    const path = await injected()
    await appendAndSave((await vscode.window.showTextDocument(vscode.Uri.file(path))).document, 'More.')
    await waitFor('a later approval', () => isApproved(path))
  }

  before(() => vscode.extensions.getExtension('skill-desk.dsh-skill-desk')!.activate())
  afterEach(async () => {
    await changeSelection(desk, { remove: readSelection(desk).skills.map(({ name }) => name) })
    await vscode.commands.executeCommand('workbench.action.closeAllEditors')
    await vscode.commands.executeCommand('notifications.clearAll')
  })
  after(() => made.forEach((path) => rmSync(dirname(path), { recursive: true })))

  it('approves the bytes of a save with a BOM and CRLF', async () => {
    const path = await injected((name) => `\uFEFF${skillText(name).replaceAll('\n', '\r\n')}`)
    await appendAndSave((await vscode.window.showTextDocument(vscode.Uri.file(path))).document, '中文 step.')
    await waitFor('the approval', () => read(path).includes('中文 step.') && isApproved(path))
  })

  it('approves a save after a change on disk that is on screen', async () => {
    const path = await injected()
    writeFile(path, `${read(path)}From the disk.\n`)
    await appendAndSave((await vscode.window.showTextDocument(vscode.Uri.file(path))).document, 'Mine.')
    await waitFor('the approval', () => isApproved(path))
  })

  it('does not approve a save of a document that was never shown', async () => {
    const path = await injected()
    writeFile(path, `${read(path)}From the disk.\n`)
    await (await vscode.workspace.openTextDocument(path)).save()
    await settle()
    assert.ok(!isApproved(path))
  })

  it('does not approve half-typed front matter, and approves it once mended', async () => {
    const path = await injected()
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(path), { preview: false })
    await appendAndSave(document, 'whenToUse\n', new vscode.Position(3, 0))
    await settle()
    assert.ok(!isApproved(path))
    await appendAndSave(document, ': always', new vscode.Position(3, 9))
    await waitFor('the approval', () => isApproved(path))
  })

  it('does not approve a change by injecting a skill that is selected already', async () => {
    const path = await injected()
    writeFile(path, `${read(path)}From the disk.\n`)
    await run('inject', { path })
    assert.ok(selected(path) && !isApproved(path))
  })

  it('does not inject a workspace file that is in no root', async () => {
    const path = writeSkill(join(home.workspace, 'vendor-skills'), 'stray')
    made.push(path)
    await run('inject', { path })
    assert.deepEqual(readSelection(desk).skills, [])
  })

  it('toggles a flat user skill by its lens', async () => {
    const path = writeFile(join(home.userRoot, 'flat-injected.md'), skillText('flat-injected'))
    const { uri } = await vscode.workspace.openTextDocument(path)
    const press = async (title: string) => {
      const { command, arguments: args = [] } = await waitFor(title, async () =>
        (await vscode.commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', uri)).find((lens) => lens.command?.title === title)?.command)
      await vscode.commands.executeCommand(command, ...args)
    }
    await press('Inject')
    assert.ok(selected(path))
    await press('Stop Injecting')
    assert.ok(!selected(path))
    rmSync(path)
  })
})
