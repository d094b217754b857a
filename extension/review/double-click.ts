import * as vscode from 'vscode'
import { isGoneRow } from '../commands/subject.ts'

const DOUBLE_CLICK_MS = 500
let last = { control: '', at: 0 }

/**
 * Whether a command comes from the second click of a double click. By then the person may be looking at another candidate, or at
 * another text of the same candidate, which they have not read.
 */
export function isSecondClick(command: string, args: unknown[]): boolean {
  const place = placeOf(args)
  if (place === undefined) return false
  const previous = last
  last = { control: `${command} ${place}`, at: Date.now() }
  return previous.control === last.control && last.at - previous.at < DOUBLE_CLICK_MS
}

/** Tells which control was clicked. A title bar button passes its document. A row button passes the row and no selection. */
function placeOf(args: unknown[]): string | undefined {
  const [argument, selection] = args
  if (argument instanceof vscode.Uri) return 'title'
  const { byLens, candidateId, actions } = (argument ?? {}) as Record<string, unknown>
  if (byLens === true) return `lens ${String(candidateId)}`
  return isGoneRow(args) || (actions !== undefined && selection === undefined) ? 'row' : undefined
}
