import * as vscode from 'vscode'

type ButtonOf<Item extends vscode.QuickPickItem> = NonNullable<Item['buttons']>[number]

export interface Picked<Item extends vscode.QuickPickItem> {
  item: Item
  /** Absent if the row itself was chosen. */
  button: ButtonOf<Item> | undefined
}

/** A quick pick whose rows have buttons, which `showQuickPick` does not report. Dismissing it ends the command quietly. */
export function pickWithButtons<Item extends vscode.QuickPickItem>(items: Item[], placeholder: string): Promise<Picked<Item>> {
  const pick = Object.assign(vscode.window.createQuickPick<Item>(), {
    items,
    placeholder,
    matchOnDescription: true,
    matchOnDetail: true,
  })
  return new Promise<Picked<Item>>((resolve, reject) => {
    pick.onDidAccept(() => pick.selectedItems[0] && resolve({ item: pick.selectedItems[0], button: undefined }))
    pick.onDidTriggerItemButton(resolve)
    pick.onDidHide(() => reject(new vscode.CancellationError()))
    pick.show()
  }).finally(() => pick.dispose())
}

/**
 * A multi-select quick pick ignores the typed text on Enter. This returns the row to tick for that text, unless the text matches
 * a row that the person has already ticked or unticked (`changed`).
 */
export function typedRow<Item extends vscode.QuickPickItem>(
  { value, items, activeItems, selectedItems }: vscode.QuickPick<Item>,
  changed: readonly Item[],
): Item | 'no-match' | undefined {
  const typed = value.trim().toLowerCase()
  if (typed === '') return undefined
  const rows = items.filter(({ kind }) => kind !== vscode.QuickPickItemKind.Separator)
  const byName = rows.filter(({ label }) => label.toLowerCase().includes(typed))
  const found = [...byName, ...rows.filter(({ description = '' }) => description.toLowerCase().includes(typed))]
  if ([...found, ...activeItems].some((row) => changed.includes(row))) return undefined
  const best = activeItems[0] ?? byName.find(({ label }) => label.toLowerCase() === typed) ?? found[0]
  if (!best) return changed.length > 0 ? undefined : 'no-match'
  return selectedItems.includes(best) ? undefined : best
}

export function separator(label: string): Pick<vscode.QuickPickItem, 'label' | 'kind'> {
  return { label, kind: vscode.QuickPickItemKind.Separator }
}
