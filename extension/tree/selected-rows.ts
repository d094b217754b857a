import * as vscode from 'vscode'
import type { Row } from './row.ts'
import type { Tree } from './tree.ts'

const LONGEST_REDRAW_MS = 1000

/** The selected rows. VS Code reports none while their group is being redrawn, so this waits for that, unless the person selects anew. */
export async function selectionOf(tree: Tree, view: vscode.TreeView<Row>): Promise<readonly Row[]> {
  if (view.selection.length > 0) return view.selection
  const listeners: vscode.Disposable[] = []
  const selection = await new Promise<readonly Row[]>((resolve) => {
    tree.onDidDraw(() => view.selection.length > 0 && resolve(view.selection), undefined, listeners)
    view.onDidChangeSelection(() => resolve([]), undefined, listeners)
    setTimeout(() => resolve([]), LONGEST_REDRAW_MS)
  })
  for (const listener of listeners) listener.dispose()
  return selection
}

/** A key binding gets no row from VS Code. Each selected row takes the first of `actions` that applies to it. */
export async function runOnSelection(selection: readonly Row[], actions: string[]): Promise<void> {
  for (const action of actions) {
    const rows = selection.filter((row) => actions.find((each) => row.actions?.includes(each)) === action)
    if (rows.length) {
      await vscode.commands.executeCommand(`skillDesk.${action === 'privateFirst' ? 'keepForSession' : action}`, rows[0], rows)
    }
  }
}
