import { join } from 'node:path'
import * as vscode from 'vscode'
// Read-only documents for the files of a version, and the multi-file diff that shows them.
import { type FileDiff, shownTextOf } from '../../core/library/file-diffs.ts'
import type { VersionFile } from '../../core/library/skills/file-lists.ts'
import type { Desk } from '../../core/store/desk.ts'
import { Documents, documentUri } from './documents.ts'

/** One row of a multi-file diff: the path that labels it, then its left and its right side. */
export type DiffRow = [vscode.Uri, vscode.Uri | undefined, vscode.Uri | undefined]

const KIND = 'version-file'

export function defineVersionFiles(documents: Documents, deskOf: () => Desk): void {
  documents.define(KIND, ({ file }: { file: string }) => shownTextOf(deskOf(), JSON.parse(file) as VersionFile))
}

/** `subject` names the candidate or skill that the file belongs to. `editable` is a file on disk to show as the right side. */
export function diffRowOf(
  { path, before, after }: FileDiff,
  folder: string,
  subject: Record<string, string>,
  editable?: string,
): DiffRow {
  const label = vscode.Uri.file(join(folder, path))
  // VS Code labels a row as renamed if its two sides differ in path.
  const uriOf = (file: VersionFile | undefined): vscode.Uri | undefined =>
    file && documentUri(KIND, '', { ...subject, file: JSON.stringify(file) }).with({ path: label.path })
  return [label, uriOf(before), editable === undefined ? uriOf(after) : vscode.Uri.file(editable)]
}
