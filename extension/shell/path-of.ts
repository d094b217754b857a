import type * as vscode from 'vscode'
import { withCapitalDrive } from '../../core/state/paths.ts'

/** A file's path, spelt as core spells it. */
export function pathOf(uri: vscode.Uri): string {
  return withCapitalDrive(uri.fsPath)
}
