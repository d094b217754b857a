import { setImmediate as nextTurn } from 'node:timers/promises'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import type { JournalEntry } from '../../core/store/journal/entry.ts'
import { showInfo, showWarning } from '../dialogs/notifications.ts'
import { withProgress } from '../dialogs/progress.ts'
import { followMovedFiles } from '../editor/follow-tabs.ts'
import { reloadIfStale } from '../editor/tabs.ts'
import type { Context } from './context.ts'

const REFUSALS_SHOWN = 3

/** Applies `change` to each item. For several items it shows progress, and one refusal does not stop the others. */
export async function changeEach<Item, Result>(items: Item[], change: (item: Item) => Promise<Result>): Promise<Result[]> {
  if (items.length === 1) return Promise.all(items.map(change))
  const results: Result[] = []
  const refusals: string[] = []
  await withProgress(t('Working through {0} items', items.length), async ({ signal, onProgress }) => {
    for (const item of items) {
      if (signal.aborted) return
      try {
        results.push(await change(item))
      } catch (error) {
        if (!(error instanceof Refusal || error instanceof vscode.CancellationError)) throw error
        refusals.push(error instanceof Refusal ? error.message : '')
      }
      onProgress(results.length + refusals.length, items.length)
      await nextTurn()
    }
  })
  if (refusals.length) {
    showWarning(
      [
        t('{0} of {1} were left as they are.', refusals.length, items.length),
        ...refusals.filter(Boolean).slice(0, REFUSALS_SHOWN),
      ].join(' '),
    )
  }
  return results
}

/** Updates the model after this window's own changes, without waiting for the file watchers. */
export async function followChanges({ model }: Context, entries: JournalEntry[]): Promise<void> {
  const paths = entries.flatMap(({ files }) => files.map(({ path }) => path))
  await Promise.all([model.rescan(paths), model.refresh('pending', 'selection', 'sessions', 'disabled', 'records')])
  await followMovedFiles(entries)
  await reloadIfStale(paths)
}

/** Announces changes that are already written, with one Undo for them all. */
export function offerUndo(message: string, entries: JournalEntry[]): void {
  if (entries.length) {
    showInfo(message, { title: t('Undo'), command: 'skillDesk.undo', arguments: [{ entryIds: entries.map(({ id }) => id) }] })
  }
}

/** The subjects of some changes, for a message. */
export function namesOf(entries: { subject: string }[]): string {
  const names = entries.map(({ subject }) => subject)
  return names.length > 3 ? t('{0} and {1} more', names.slice(0, 2).join(', '), names.length - 2) : names.join(', ')
}

export function warnOfLeftBehind(paths: string[]): void {
  if (paths.length > 0) showWarning(t('These local files stay where they are: {0}', paths.join(', ')))
}
