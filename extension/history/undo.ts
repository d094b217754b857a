import * as vscode from 'vscode'
import { type JournalEntry, readJournal } from '../../core/journal/entry.ts'
import { describeOrigin } from '../../core/journal/history.ts'
import { isUndoable, newestUndoable, undo } from '../../core/journal/undo.ts'
import { t } from '../../core/messages.ts'
import { changeEach, followChanges, namesOf } from '../shell/changes.ts'
import type { Context } from '../shell/context.ts'
import { answerTo, showInfo } from '../shell/notify.ts'
import { plainLabel } from '../shell/plain-text.ts'
import { saveIfEdited } from '../shell/tabs.ts'
import { ago, facts } from '../shell/wording.ts'

const LISTED_CHANGES = 100

/** Undoes the given journal entries, the latest first, or else the person's latest change. */
export async function undoChanges(context: Context, entryIds: (number | undefined)[] = [undefined]): Promise<void> {
  const undone = await changeEach(entryIds.toReversed(), async (id) => {
    // Saved first, an edit makes Undo refuse. Saved afterwards, it would overwrite what Undo put back.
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
        description: facts(describeOrigin(entry.action), ago(entry.at)),
        id: entry.id,
      })
    }
    if (items.length === LISTED_CHANGES) break
  }
  if (items.length === 0) return showInfo(t('There is nothing to undo.'))
  const { id } = await answerTo(
    vscode.window.showQuickPick(items, {
      placeHolder: t('Choose a change to undo'),
      matchOnDescription: true,
    }),
  )
  await undoChanges(context, [id])
}

function changeToUndo({ desk }: Context, id: number | undefined): JournalEntry | undefined {
  return vscode.workspace.textDocuments.some(({ isDirty }) => isDirty) ? newestUndoable(desk, id) : undefined
}

function returnsCandidate({ action }: JournalEntry): boolean {
  return action === 'accept' || action === 'reject'
}
