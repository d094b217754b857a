import * as vscode from 'vscode'
import { isGoneRow } from './subject.ts'

/** Longer than the pause before a held key starts to repeat. */
const KEY_REPEAT_MS = 700
const DOUBLE_CLICK_MS = 500
let last = { control: '', at: 0 }

/**
 * Whether a command comes from a key that is held down, or from the second half of a double click.
 * By then another candidate, or another text of the same one, stands in the place of what the person had read.
 */
export function isRepeat(args: unknown[]): boolean {
  const control = controlOf(args)
  if (control === undefined) return false
  const previous = last
  last = { control, at: Date.now() }
  return previous.control === control && last.at - previous.at < (control === 'key' ? KEY_REPEAT_MS : DOUBLE_CLICK_MS)
}

/** A title bar's button passes its document, and a row's button the row without a selection. */
function controlOf(args: unknown[]): string | undefined {
  const [argument, selection] = args
  if (argument instanceof vscode.Uri) return 'title'
  const { byKey, byLens, candidateId, actions } = (argument ?? {}) as Record<string, unknown>
  if (byKey === true) return 'key'
  if (byLens === true) return `lens ${String(candidateId)}`
  return isGoneRow(args) || (actions !== undefined && selection === undefined) ? 'row' : undefined
}
