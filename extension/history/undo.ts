import { confirm, orCancel, showInfo } from '../dialogs/notifications.ts'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { EditedSince, isUndoable, newestUndoable, undo } from '../../core/features/upkeep/index.ts'
import { describeOrigin } from '../../core/library/skills/versions.ts'
import { type JournalEntry, readJournal } from '../../core/store/journal/entry.ts'
import { changeEach, followChanges, namesOf } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { ago, joinFacts } from '../dialogs/labels.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { saveIfEdited } from '../editor/tabs.ts'
import { rootEntryOf } from '../../core/library/skills/links.ts'

const LISTED_CHANGES = 100

/** Undoes the given journal entries, the latest first, or else the person's latest change. */
export async function undoChanges(context: Context, entryIds: (number | undefined)[] = [undefined]): Promise<void> {
  const undone = await changeEach(entryIds.toReversed(), async (id) => {
    // Save open edits first, so that Undo refuses. An edit saved afterwards would overwrite what Undo restored.
    const { files = [], skills = [] } = changeToUndo(context, id) ?? {}
    for (const path of [...files.map((file) => file.path), ...skills.map((skill) => rootEntryOf(skill.path))])
      await saveIfEdited(path)
    return undo(context.desk, id).catch(async (error: unknown) => {
      if (!(error instanceof EditedSince)) throw error
      const detail = `${error.message} ${t('If you undo anyway, the later edits stay in the history.')}`
      if (!(await confirm(t('Undo the later edits too?'), detail, t('Undo Anyway')))) throw new vscode.CancellationError()
      return undo(context.desk, id, { force: true })
    })
  })
  await followChanges(
    context,
    undone.map(({ reversal }) => reversal),
  )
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
