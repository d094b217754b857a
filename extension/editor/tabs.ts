import { existsSync } from 'node:fs'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { readIfPresent } from '../../core/store/files.ts'
import { isInside } from '../../core/store/paths.ts'
import { linesOf } from '../../core/text/merging/merge.ts'
import { pathOf } from './path-of.ts'

export function activeTab(): vscode.Tab | undefined {
  return vscode.window.tabGroups.activeTabGroup.activeTab
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs)
}

/** The documents in a tab, the right side of a diff before its left. */
export function urisOf(tab: vscode.Tab | undefined): vscode.Uri[] {
  const input = tab?.input
  if (input instanceof vscode.TabInputText) return [input.uri]
  // The input of a multi-file diff has no class in the stable API.
  const diffs =
    input instanceof vscode.TabInputTextDiff
      ? [input]
      : (input as { textDiffs?: vscode.TabInputTextDiff[] } | undefined)?.textDiffs
  return diffs?.flatMap(({ modified, original }) => [modified, original]) ?? []
}

export function isSameUri(a: vscode.Uri, b: vscode.Uri): boolean {
  return a.toString() === b.toString()
}

export function onDidChangeTabs(listener: () => void): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.window.tabGroups.onDidChangeTabs(listener),
    vscode.window.tabGroups.onDidChangeTabGroups(listener),
  )
}

/** Closes the tabs that match and hold no unsaved edit. */
export async function closeTabs(matches: (tab: vscode.Tab) => boolean): Promise<void> {
  const tabs = allTabs().filter((tab) => matches(tab) && !tab.isDirty)
  // `close` rejects if a tab is already closed, which is harmless.
  if (tabs.length) await vscode.window.tabGroups.close(tabs, true).then(undefined, () => undefined)
}

/** Returns a file's document if a tab shows it or it has unsaved edits. */
export function documentOnScreen(path: string): vscode.TextDocument | undefined {
  const wanted = vscode.Uri.file(path)
  const document = vscode.workspace.textDocuments.find(({ uri }) => isSameUri(uri, wanted))
  return document?.isDirty ||
    allTabs()
      .flatMap(urisOf)
      .some((uri) => isSameUri(uri, wanted))
    ? document
    : undefined
}

/** Whether `uri` is the file at `path`, or a file inside the folder at `path`. */
export function isAt(path: string, uri: vscode.Uri): boolean {
  return uri.scheme === 'file' && isInside(path, pathOf(uri))
}

/** Call before changing a file or a folder, so that unsaved edits reach its history and are not lost. */
export async function saveIfEdited(path: string): Promise<void> {
  for (const document of vscode.workspace.textDocuments.filter(({ uri, isDirty }) => isDirty && isAt(path, uri))) {
    if (!(await document.save())) throw new Refusal('changed', t('{0} has edits that could not be saved.', pathOf(document.uri)))
  }
}

/** Sets `skillDesk.<key>` for the manifest's `when` clauses. */
export function setContextKey(key: string, value: string | boolean): void {
  void vscode.commands.executeCommand('setContext', `skillDesk.${key}`, value)
}

/** Reloads the active editor if it shows old text for one of `files`. VS Code can miss a write outside the workspace, or in a moved folder. */
export async function reloadIfStale(files: string[]): Promise<void> {
  const document = vscode.window.activeTextEditor?.document
  const file = document?.uri.scheme === 'file' && !document.isDirty ? pathOf(document.uri) : undefined
  if (file !== undefined && files.includes(file) && existsSync(file) && !isOnDisk(file, document!))
    await vscode.commands.executeCommand('workbench.action.files.revert')
}

/** Ignores line endings, which the editor normalises. A file that is not UTF-8 counts as equal, since Accept refuses it. */
export function isOnDisk(file: string, document: vscode.TextDocument): boolean {
  const text = readIfPresent(file)?.toString() ?? ''
  return text.includes('\uFFFD') || linesOf(text.replace(/\r(?!\n)/g, '\n')).join('\n') === linesOf(document.getText()).join('\n')
}
