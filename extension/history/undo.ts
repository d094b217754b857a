import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { isUndoable, newestUndoable, undo } from '../../core/features/upkeep/index.ts'
import { describeOrigin } from '../../core/library/skills/versions.ts'
import { type JournalEntry, readJournal } from '../../core/store/journal/entry.ts'
import { changeEach, followChanges, namesOf } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { ago, joinFacts } from '../dialogs/labels.ts'
import { orCancel, showInfo } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { saveIfEdited } from '../editor/tabs.ts'

const LISTED_CHANGES = 100

/** Undoes the given journal entries, the latest first, or else the person's latest change. */
export async function undoChanges(context: Context, entryIds: (number | undefined)[] = [undefined]): Promise<void> {
  const undone = await changeEach(entryIds.toReversed(), async (id) => {
    // Save open edits first, so that Undo refuses. An edit saved afterwards would overwrite what Undo restored.
    for (const { path } of changeToUndo(context, id)?.files ?? []) await saveIfEdited(path)
    return undo(context.desk, id)
  })
  await followChanges(context, undone)
  const names = namesOf(undone)
  if (undone.length)
    showInfo(undone.every(returnsCandidate) ? t('Back in Pending: {0}.', names) : t('Undid the change to {0}.', names))
}

export async function chooseChangeToUndo(context: Context): Promise<void> {
  const items = []
  for (const entry of readJournal(context.desk)) {
    if (isUndoable(entry)) {
      items.push({
        label: plainLabel(entry.subject),
        description: joinFacts(describeOrigin(entry.action), ago(entry.at)),
        id: entry.id,
      })
    }
    if (items.length === LISTED_CHANGES) break
  }
  if (items.length === 0) return showInfo(t('There is nothing to undo.'))
  const { id } = await orCancel(
    vscode.window.showQuickPick(items, { placeHolder: t('Choose a change to undo'), matchOnDescription: true }),
  )
  await undoChanges(context, [id])
}

function changeToUndo({ desk }: Context, id: number | undefined): JournalEntry | undefined {
  return vscode.workspace.textDocuments.some(({ isDirty }) => isDirty) ? newestUndoable(desk, id) : undefined
}

function returnsCandidate({ action }: JournalEntry): boolean {
  return action === 'accept' || action === 'reject'
}
