import * as vscode from 'vscode'
import { setTimeout as sleep } from 'node:timers/promises'
import { t } from '../../core/base/messages.ts'
import type { Move } from '../../core/library/references/move-resource.ts'
import { rootEntryOf } from '../../core/library/skills/links.ts'
import { rootContaining } from '../../core/library/skills/locate.ts'
import { followChanges, namesOf, offerUndo } from '../commands/changes.ts'
import { Context } from '../commands/context.ts'
import { pathOf } from '../editor/path-of.ts'
import { saveIfEdited } from '../editor/tabs.ts'
import { workspaceFolders } from '../editor/workspace.ts'
import { injectionOf } from '../injection/state.ts'

/** How long the injected skills are not looked up again while a rename is under way, in case VS Code never finishes it. */
const LONGEST_RENAME_MS = 5000

/** Takes over the renaming of a skill, or of a file in one, that is done in the Explorer or by F2 on a path. */
export function followExplorerRenames(context: Context): void {
  let endRename = (): void => {}
  const movesIn = ({ files }: vscode.FileRenameEvent): Move[] =>
    files
      .filter(({ oldUri, newUri }) => oldUri.scheme === 'file' && newUri.scheme === 'file')
      .map(({ oldUri, newUri }) => ({ from: pathOf(oldUri), to: pathOf(newUri) }))
      .filter(({ from }) => rootContaining(context.desk, from))
  context.own(
    vscode.workspace.onWillRenameFiles((event) => {
      if (movesIn(event).length === 0) return
      // Half way through, the renamed skill would look like another file that takes an injected skill's name.
      const ended = new Promise<void>((resolve) => (endRename = resolve))
      injectionOf(context).waitFor(Promise.race([ended, sleep(LONGEST_RENAME_MS)]))
    }),
    vscode.workspace.onDidRenameFiles((event) => context.guard(() => follow(context, movesIn(event)).finally(endRename))),
  )
}

async function follow(context: Context, moves: Move[]): Promise<void> {
  if (moves.length === 0) return
  const { followRename, subjectOfRename } = await import('../../core/features/shelves/index.ts')
  const entries = []
  for (const move of moves) {
    const subject = subjectOfRename(context.desk, move, move.to)
    if (!subject) continue
    await saveIfEdited(rootEntryOf(subject.newPath))
    const entry = await followRename(context.desk, move, { cwds: workspaceFolders() })
    if (entry) entries.push(entry)
  }
  await followChanges(context, entries)
  const updated = entries.flatMap(({ skills }) => skills.slice(1).map(({ name }) => ({ subject: name })))
  const message = t('Updated {0} for the new name.', namesOf([...entries, ...updated]))
  offerUndo(message, entries)
}
