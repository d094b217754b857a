import * as vscode from 'vscode'
import { join, relative, sep } from 'node:path'
import { messageOf } from '../../core/base/refusal.ts'
import { rootContaining, skillFileIn } from '../../core/library/skills/locate.ts'
import { Context } from '../commands/context.ts'
import { pathOf } from '../editor/path-of.ts'
import { isTrusted } from '../editor/workspace.ts'

/**
 * Makes a version of each edit that the person saves to a skill's files, and one of the skill as it was before the first edit.
 * Auto Save writes half-typed text, so its saves become a version only with the next save by hand or the next change.
 */
export function recordHandEdits(context: Context): void {
  const savedByHand = new WeakSet<vscode.TextDocument>()
  const savedBefore = new WeakSet<vscode.TextDocument>()
  const record = async ({ uri }: vscode.TextDocument): Promise<void> => {
    const root = uri.scheme === 'file' ? rootContaining(context.desk, pathOf(uri)) : undefined
    const entry = root && join(root.path, relative(root.path, pathOf(uri)).split(sep)[0]!)
    const skill = entry && (context.model.skillAt(skillFileIn(entry)) ?? context.model.skillAt(entry))
    if (!skill || !isTrusted(skill)) return
    const { recordHandEdit } = await import('../../core/features/shelves/index.ts')
    // A version that cannot be kept must not get in the way of saving.
    await recordHandEdit(context.desk, skill.path).catch((error: unknown) => context.log.warn(messageOf(error)))
  }
  context.own(
    vscode.workspace.onWillSaveTextDocument((event) => {
      const isByHand = event.reason === vscode.TextDocumentSaveReason.Manual
      if (isByHand) savedByHand.add(event.document)
      if (isByHand || !savedBefore.has(event.document)) event.waitUntil(record(event.document))
      savedBefore.add(event.document)
    }),
    vscode.workspace.onDidSaveTextDocument((document) => savedByHand.delete(document) && record(document)),
  )
}
