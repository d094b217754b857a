import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Destination } from '../../core/library/changes/placement.ts'
import type { plainTooltip } from '../dialogs/plain-text.ts'

/** VS Code converts all the children of a row in one go, so a long list is cut into pages. */
const PAGE_ROWS = 300

/** A row of the tree. Commands get it as their argument, and read the fields that say what it stands for. */
export interface Row {
  id: string
  item(): vscode.TreeItem
  children?(): Row[]
  /** Its title and paragraphs, as plain text. */
  tooltip?(): Parameters<typeof plainTooltip>
  /** The commands that apply to it. */
  actions?: string[]
  path?: string
  candidateId?: string
  requestId?: string
  sessionId?: string
  /** Where a skill or candidate that is dropped on it goes. */
  destination?: Destination | undefined
}

export function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color))
}

export const ERROR_COLOR = 'list.errorForeground'
export const WARNING_COLOR = 'list.warningForeground'
export const FADED_COLOR = 'disabledForeground'

export function expandedIf(condition: boolean): vscode.TreeItemCollapsibleState {
  return condition ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.Collapsed
}

/** Runs `skillDesk.<name>` at a click. */
export function onClick(name: string, ...args: unknown[]): vscode.Command {
  return { title: name, command: `skillDesk.${name}`, arguments: args }
}

/** Says what to do about an empty group, in the faded style of a description. */
export function hintRow(parentId: string, text: string, explanation: string, command?: vscode.Command): Row {
  return {
    id: `${parentId}/hint`,
    item: () => ({ label: '', description: text, tooltip: explanation, command, accessibilityInformation: { label: text } }),
  }
}

/** The first page of rows, then a folded row for each later page. */
export function paged<Item extends { name: string }>(parentId: string, items: Item[], toRow: (item: Item) => Row): Row[] {
  const rows = items.slice(0, PAGE_ROWS).map(toRow)
  for (let start = PAGE_ROWS; start < items.length; start += PAGE_ROWS) {
    const page = items.slice(start, start + PAGE_ROWS)
    rows.push({
      id: `${parentId}/page/${start}`,
      item: () => ({
        label: t('{0} more', page.length),
        description: `${page[0]?.name} – ${page.at(-1)?.name}`,
        collapsibleState: expandedIf(false),
      }),
      children: () => page.map(toRow),
    })
  }
  return rows
}
