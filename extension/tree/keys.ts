// A key acts on the row that has the focus. VS Code's API tells only the selection, which the arrow keys do not move.
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import type { Context } from '../commands/context.ts'
import type { Row } from './row.ts'
import type { Tree } from './tree.ts'

/** VS Code replaces this argument with the focused row, as it does for a view's menu. The key bindings pass it too. */
const FOCUSED_ROW = { $treeViewId: 'skillDesk.skills', $focusedTreeItem: true }

export function registerTreeKeys(context: Context, tree: Tree, view: vscode.TreeView<Row>): void {
  const { model } = context
  let reported: unknown
  context.own(vscode.commands.registerCommand('skillDesk.noteFocusedRow', (row: unknown) => void (reported = row)))

  /** Ignores the row of a settled candidate, which can keep the focus until the tree is redrawn. */
  const ifCurrent = (argument: unknown): Row | undefined => {
    const row = argument as Row | null | undefined
    const isDecided = row?.candidateId !== undefined && !model.pending.some(({ id }) => id === row.candidateId)
    return row?.id === undefined || isDecided ? undefined : row
  }
  /** VS Code replaces `FOCUSED_ROW` only in commands that come from the window, so this goes through `runCommands`. */
  const focusedRow = async (): Promise<Row | undefined> => {
    await tree.whenDrawn()
    await vscode.commands.executeCommand('runCommands', {
      commands: [{ command: 'skillDesk.noteFocusedRow', args: FOCUSED_ROW }],
    })
    return ifCurrent(reported)
  }

  async function act(focusedAtPress: unknown, selectedAtPress: readonly Row[], actions: string[]): Promise<boolean> {
    const atPress = ifCurrent(focusedAtPress)
    const focused = atPress ?? (await focusedRow())
    if (!focused) throw new Refusal('not-found', t('No row has the focus.'))
    const selection = atPress ? selectedAtPress : view.selection
    const rows = selection.some(({ id }) => id === focused.id) ? selection : [focused]
    const queue = model.pending.map(({ id }) => id)
    const succeeded = await runOnRows(rows, actions)
    if (focused.candidateId === undefined || ifCurrent(focused)) return succeeded
    const waiting = new Set(model.pending.map(({ id }) => id))
    const nextId = queue.slice(queue.indexOf(focused.candidateId)).find((id) => waiting.has(id)) ?? model.pending.at(-1)?.id
    const next = nextId === undefined ? undefined : tree.candidateRow(nextId)
    // Keep the focus if the person has already moved it. `reveal` rejects if the row is gone by then.
    if (next && !(await focusedRow())) await view.reveal(next, { focus: true }).then(undefined, () => undefined)
    return succeeded
  }

  context.command('runOnFocusedRow', (argument) => {
    const [focused, { actions }] = argument as [unknown, { actions: string[] }]
    const { selection } = view
    return context.keys.press(actions.join(), () => act(focused, selection, actions))
  })
}

/** Runs on each row the first of `actions` that applies to it. Returns whether all commands succeeded. */
async function runOnRows(rows: readonly Row[], actions: string[]): Promise<boolean> {
  const results: unknown[] = []
  for (const action of actions) {
    const actionRows = rows.filter((row) => actions.find((each) => row.actions?.includes(each)) === action)
    const command = `skillDesk.${action === 'privateFirst' ? 'keepForSession' : action}`
    if (actionRows.length > 0) results.push(await vscode.commands.executeCommand(command, actionRows[0], actionRows))
  }
  return results.length > 0 && !results.includes(undefined)
}
