import * as vscode from 'vscode'

type ButtonOf<Item extends vscode.QuickPickItem> = NonNullable<Item['buttons']>[number]

export interface Picked<Item extends vscode.QuickPickItem> {
  item: Item
  /** Absent where the row itself was chosen. */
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

export function separator(label: string): Pick<vscode.QuickPickItem, 'label' | 'kind'> {
  return { label, kind: vscode.QuickPickItemKind.Separator }
}
