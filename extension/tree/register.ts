import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Context } from '../commands/context.ts'
import { onDidChangeTabs, setContextKey } from '../editor/tabs.ts'
import { injectionOf } from '../injection/state.ts'
import { PRIVATE_FIRST_SETTING } from '../review/private-first.ts'
import { activeCandidate } from '../review/queue.ts'
import { announceDeletedState, announceProblems } from './announce.ts'
import { registerArranging } from './arrange-commands.ts'
import { Arrangement } from './arrangement.ts'
import { dragAndDrop } from './drag-and-drop.ts'
import { registerTreeKeys } from './keys.ts'
import type { Row } from './row.ts'
import { Tree } from './tree.ts'

const VIEW_ID = 'skillDesk.skills'
const AGE_REFRESH_MS = 60_000

export function registerTree(context: Context): Tree {
  const { model } = context
  const arrangement = new Arrangement(model, context.extension.globalState)
  const tree = new Tree(context, arrangement)
  const view = vscode.window.createTreeView(VIEW_ID, {
    treeDataProvider: tree,
    canSelectMany: true,
    manageCheckboxStateManually: true,
    dragAndDropController: dragAndDrop(context),
  })
  const showArrangement = (): void => {
    view.description = arrangement.describe()
    setContextKey('filtered', arrangement.isFiltered)
  }
  const showCount = (): void => {
    const value = model.pending.length
    view.badge = { value, tooltip: value === 1 ? t('1 candidate is waiting') : t('{0} candidates are waiting', value) }
  }
  const ageTimer = setInterval(() => view.visible && model.pending.length && tree.follow('pending'), AGE_REFRESH_MS)
  context.own(
    view,
    { dispose: () => clearInterval(ageTimer) },
    model.onDidChange((field) => {
      tree.follow(field)
      if (field === 'pending') showCount()
    }),
    injectionOf(context).onDidChange(() => tree.follow('selection')),
    model.onDidChangeDesk(() => tree.redraw()),
    arrangement.onDidChange(() => {
      showArrangement()
      tree.redraw()
    }),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration(PRIVATE_FIRST_SETTING) && tree.follow('pending'),
    ),
    view.onDidChangeCheckboxState(({ items }) => context.guard(() => setInjected(tree, items))),
  )
  showArrangement()
  registerArranging(context, arrangement)
  context.command('refresh', () => model.refresh().then(() => tree.redraw()))
  registerTreeKeys(context, tree, view)
  selectActiveCandidate(context, tree, view)
  announceProblems(context)
  announceDeletedState(context)
  void vscode.window.withProgress({ location: { viewId: VIEW_ID } }, () => model.ready)
  return tree
}

async function setInjected(tree: Tree, items: readonly [Row, vscode.TreeItemCheckboxState][]): Promise<void> {
  for (const [{ path }, state] of items) {
    await vscode.commands.executeCommand(
      'skillDesk.setInjected',
      { path },
      undefined,
      state === vscode.TreeItemCheckboxState.Checked,
    )
  }
  // Redraw the rows, so that a checkbox is reset if its change was refused.
  for (const [row] of items) tree.redraw(row)
}

/** Shows which row the open diff belongs to. */
function selectActiveCandidate(context: Context, tree: Tree, view: vscode.TreeView<Row>): void {
  let lastId: string | undefined
  const select = async (): Promise<void> => {
    const id = activeCandidate(context)?.id
    const hasChanged = id !== lastId
    lastId = id
    if (id === undefined || !hasChanged || !view.visible || view.selection.some(({ candidateId }) => candidateId === id)) return
    const row = tree.candidateRow(id)
    // `reveal` rejects if the row is gone by then.
    if (row) await view.reveal(row).then(undefined, () => undefined)
  }
  context.own(onDidChangeTabs(() => void select()))
}
