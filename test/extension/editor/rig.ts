import { rmSync } from 'node:fs'
import * as vscode from 'vscode'
import type { Activated } from '../../../extension/features.ts'
import type { Row } from '../../../extension/tree/row.ts'
import { deskOf } from '../../support/desk.ts'
import { createHome, type TestHome } from '../../support/home.ts'
import { hostHome } from '../../support/runner/host-job.ts'
import { waitFor } from '../../support/wait.ts'

export const run = (command: string, ...args: unknown[]) => vscode.commands.executeCommand(`skillDesk.${command}`, ...args)
export const setSetting = (key: string, value: unknown) =>
  vscode.workspace.getConfiguration('skillDesk').update(key, value, vscode.ConfigurationTarget.Global)
export const activeTab = () => vscode.window.tabGroups.activeTabGroup.activeTab
export const tabLabels = () => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label))
export const activated = () => vscode.extensions.getExtension<Activated>('skill-desk.dsh-skill-desk')!.activate()

/** Gives each test of a suite an empty DSH home, through the setting, beside the editor's own workspace. */
export function useFreshHome() {
  const rig = {} as Activated & { home: TestHome; desk: ReturnType<typeof deskOf> }
  beforeEach(async () => {
    const { workspace, projectRoot } = hostHome()
    const home = { ...createHome(), workspace, projectRoot }
    Object.assign(rig, await activated(), { home, desk: deskOf(home) })
    await setSetting('dshHome', home.dshHome)
    await waitFor('the new home', () => rig.context.desk.dshHome === home.dshHome)
    await rig.context.model.ready
  })
  afterEach(async () => {
    await vscode.workspace.saveAll()
    for (const command of ['workbench.action.closeAllEditors', 'workbench.action.closeQuickOpen', 'notifications.clearAll']) {
      await vscode.commands.executeCommand(command)
    }
    rmSync(rig.home.projectRoot, { recursive: true, force: true })
  })
  after(() => setSetting('dshHome', undefined))
  return rig
}

export interface DrawnRow {
  row: Row
  label: string
  description: string
  item: vscode.TreeItem
}

/** The rows below a path of labels, as the tree would draw them now. */
export async function rowsAt({ tree }: Activated, ...labels: string[]): Promise<DrawnRow[]> {
  let rows: DrawnRow[] = []
  for (const label of [undefined, ...labels]) {
    const parent = label === undefined ? undefined : rows.find((each) => each.label === label)!.row
    rows = (await tree.getChildren(parent)).map((row) => {
      const item = tree.getTreeItem(row)
      return { row, item, label: String(item.label), description: String(item.description ?? '') }
    })
  }
  return rows
}

/** Waits, with no refresh, for the last label to be a row below the others. */
export function rowAt(rig: Activated, labels: string[], description = /^/): Promise<DrawnRow> {
  return waitFor(`the row ${labels.join(' > ')} ${description}`, async () =>
    (await rowsAt(rig, ...labels.slice(0, -1))).find((row) => row.label === labels.at(-1) && description.test(row.description)))
}

export async function sidesOfDiff(): Promise<{ left: string; right: vscode.TextDocument }> {
  const { original, modified } = await waitFor('a diff', () => activeTab()?.input instanceof vscode.TabInputTextDiff && activeTab()!.input as vscode.TabInputTextDiff)
  return { left: (await vscode.workspace.openTextDocument(original)).getText(), right: await vscode.workspace.openTextDocument(modified) }
}

/** Types over `old`, and does not save. */
export async function typeOver(document: vscode.TextDocument, old: string, text: string): Promise<void> {
  const start = document.getText().indexOf(old)
  const edit = new vscode.WorkspaceEdit()
  edit.replace(document.uri, new vscode.Range(document.positionAt(start), document.positionAt(start + old.length)), text)
  await vscode.workspace.applyEdit(edit)
}
