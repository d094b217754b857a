import type * as vscode from 'vscode'
import { withCapitalDrive } from '../../core/store/paths.ts'

/** A file's path with a capital drive letter, as `core` expects. */
export function pathOf(uri: vscode.Uri): string {
  return withCapitalDrive(uri.fsPath)
}
