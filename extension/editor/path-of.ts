import type * as vscode from 'vscode'
import { withCapitalDrive } from '../../core/store/paths.ts'

/** A file's path, spelt as core spells it. */
export function pathOf(uri: vscode.Uri): string {
  return withCapitalDrive(uri.fsPath)
}
