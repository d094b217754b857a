import * as vscode from 'vscode'
import { isGoneRow } from '../commands/subject.ts'

const DOUBLE_CLICK_MS = 500
let last = { control: '', at: 0 }

/**
 * Whether a command comes from the second half of a double click. By then another candidate, or another text of the same one,
 * stands in the place of what the person had read.
 */
export function isSecondClick(command: string, args: unknown[]): boolean {
  const place = placeOf(args)
  if (place === undefined) return false
  const previous = last
  last = { control: `${command} ${place}`, at: Date.now() }
  return previous.control === last.control && last.at - previous.at < DOUBLE_CLICK_MS
}

/** A title bar's button passes its document, and a row's button the row without a selection. */
function placeOf(args: unknown[]): string | undefined {
  const [argument, selection] = args
  if (argument instanceof vscode.Uri) return 'title'
  const { byLens, candidateId, actions } = (argument ?? {}) as Record<string, unknown>
  if (byLens === true) return `lens ${String(candidateId)}`
  return isGoneRow(args) || (actions !== undefined && selection === undefined) ? 'row' : undefined
}
