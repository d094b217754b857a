import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { type Described, searchByName } from '../../core/text/name-search.ts'
import { plainLabel } from './plain-text.ts'
import { typedRow } from './quick-picks.ts'

/** VS Code converts and sends all rows of a quick pick in one go, which takes 100 ms for 10,000. */
const MAX_SHORT_LIST = 1000
/** The number of rows shown of a long list. They are sent again at each keystroke. */
const MAX_LISTED = 200

export function isLong(items: unknown[]): boolean {
  return items.length > MAX_SHORT_LIST
}

/** Returns a short list whole. Of a long list, returns the first items or the best matches for the typed text. */
export function shortList<T extends Described>(items: T[], typed: string): T[] {
  if (!isLong(items)) return items
  return (typed.trim() === '' ? items : searchByName(items, typed, (item) => item)).slice(0, MAX_LISTED)
}

/** Keystrokes that arrive together cause one refill. */
export function refillOnTyping(pick: vscode.QuickPick<vscode.QuickPickItem>, refill: () => void): void {
  let next: NodeJS.Immediate | undefined
  pick.onDidChangeValue(() => {
    clearImmediate(next)
    next = setImmediate(refill)
  })
}

/** Returns a notice if the list is too long to show whole. */
export function noteOnLength(items: unknown[]): string | undefined {
  return isLong(items) ? t('Showing up to {0} of {1}. Type to find the others.', MAX_LISTED, items.length) : undefined
}

export interface ListOptions<T> {
  placeholder: string
  /** By default a row shows the item's name and description. */
  rowOf?: (item: T) => vscode.QuickPickItem
  /** A click elsewhere does not close it. For a list that took long to make. */
  staysOpen?: boolean
}

/** Asks the person to pick one item from a list of any length. Dismissing the list cancels the command. */
export async function pickOne<T extends Described>(items: T[], options: ListOptions<T>): Promise<T> {
  return (await pickFrom(items, options, undefined))[0]!
}

/** Like `pickOne`, but for several items. The `ticked` items start selected. */
export function pickMany<T extends Described>(items: T[], options: ListOptions<T>, ticked: T[] = []): Promise<T[]> {
  return pickFrom(items, options, ticked)
}

function plainRow({ name, description = '' }: Described): vscode.QuickPickItem {
  return { label: plainLabel(name), description: plainLabel(description) }
}

function pickFrom<T extends Described>(
  items: T[],
  { placeholder, rowOf = plainRow, staysOpen = false }: ListOptions<T>,
  ticked: T[] | undefined,
): Promise<T[]> {
  const pick = Object.assign(vscode.window.createQuickPick<vscode.QuickPickItem & { item: T }>(), {
    placeholder,
    title: noteOnLength(items),
    canSelectMany: ticked !== undefined,
    matchOnDescription: true,
    matchOnDetail: true,
    ignoreFocusOut: staysOpen,
  })
  const chosen = (): T[] => pick.selectedItems.map(({ item }) => item)
  const fill = (kept: T[]): void => {
    const isKept = new Set(kept)
    pick.items = [...new Set([...kept, ...shortList(items, pick.value)])].map((item) => ({ ...rowOf(item), item }))
    if (ticked) pick.selectedItems = pick.items.filter(({ item }) => isKept.has(item))
  }
  fill(ticked ?? [])
  return new Promise<T[]>((resolve, reject) => {
    if (isLong(items)) refillOnTyping(pick, () => fill(ticked ? chosen() : []))
    pick.onDidAccept(() => {
      if (!ticked) return pick.selectedItems.length > 0 && resolve(chosen())
      const changed = pick.items.filter((row) => pick.selectedItems.includes(row) !== ticked.includes(row.item))
      const typed = typedRow(pick, changed)
      return typed === 'no-match' || resolve([...chosen(), ...(typed ? [typed.item] : [])])
    })
    pick.onDidHide(() => reject(new vscode.CancellationError()))
    pick.show()
  }).finally(() => pick.dispose())
}
