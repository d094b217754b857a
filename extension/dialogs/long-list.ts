import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { type Described, searchByName } from '../../core/text/name-search.ts'
import { plainLabel } from './plain-text.ts'
import { typedRow } from './quick-picks.ts'

/** VS Code converts and sends all rows of a quick pick in one go, which takes 100 ms for 10,000. */
const MAX_WHOLE = 1000
/** These are sent anew at each keystroke. */
const MAX_LISTED = 200

export function isLong(things: unknown[]): boolean {
  return things.length > MAX_WHOLE
}

/** What a quick pick lists: all of a short list; of a long one the start, or the best matches for what is typed. */
export function shortList<T extends Described>(things: T[], typed: string): T[] {
  if (!isLong(things)) return things
  return (typed.trim() === '' ? things : searchByName(things, typed, (thing) => thing)).slice(0, MAX_LISTED)
}

/** Keystrokes that arrive together cause one refill. */
export function refillOnTyping(pick: vscode.QuickPick<vscode.QuickPickItem>, refill: () => void): void {
  let next: NodeJS.Immediate | undefined
  pick.onDidChangeValue(() => {
    clearImmediate(next)
    next = setImmediate(refill)
  })
}

/** Says so where a list is cut. */
export function noteOnLength(things: unknown[]): string | undefined {
  return isLong(things) ? t('Showing up to {0} of {1}. Type to find the others.', MAX_LISTED, things.length) : undefined
}

export interface ListOptions<T> {
  placeholder: string
  /** By default its name and description. */
  rowOf?: (thing: T) => vscode.QuickPickItem
}

/** Asks for one of any number of things. Dismissing it ends the command quietly. */
export async function pickOne<T extends Described>(things: T[], options: ListOptions<T>): Promise<T> {
  return (await pickFrom(things, options, undefined))[0]!
}

/** The same for several, of which some may be `ticked` from the start. */
export function pickMany<T extends Described>(things: T[], options: ListOptions<T>, ticked: T[] = []): Promise<T[]> {
  return pickFrom(things, options, ticked)
}

function plainRow({ name, description = '' }: Described): vscode.QuickPickItem {
  return { label: plainLabel(name), description: plainLabel(description) }
}

function pickFrom<T extends Described>(
  things: T[],
  { placeholder, rowOf = plainRow }: ListOptions<T>,
  ticked: T[] | undefined,
): Promise<T[]> {
  const pick = Object.assign(vscode.window.createQuickPick<vscode.QuickPickItem & { thing: T }>(), {
    placeholder,
    title: noteOnLength(things),
    canSelectMany: ticked !== undefined,
    matchOnDescription: true,
    matchOnDetail: true,
  })
  const chosen = (): T[] => pick.selectedItems.map(({ thing }) => thing)
  const fill = (kept: T[]): void => {
    const isKept = new Set(kept)
    pick.items = [...new Set([...kept, ...shortList(things, pick.value)])].map((thing) => ({ ...rowOf(thing), thing }))
    if (ticked) pick.selectedItems = pick.items.filter(({ thing }) => isKept.has(thing))
  }
  fill(ticked ?? [])
  return new Promise<T[]>((resolve, reject) => {
    if (isLong(things)) refillOnTyping(pick, () => fill(ticked ? chosen() : []))
    pick.onDidAccept(() => {
      if (!ticked) return pick.selectedItems.length > 0 && resolve(chosen())
      const changed = pick.items.filter((row) => pick.selectedItems.includes(row) !== ticked.includes(row.thing))
      const typed = typedRow(pick, changed)
      return typed === 'no-match' || resolve([...chosen(), ...(typed ? [typed.thing] : [])])
    })
    pick.onDidHide(() => reject(new vscode.CancellationError()))
    pick.show()
  }).finally(() => pick.dispose())
}
