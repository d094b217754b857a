import type { Context } from '../commands/context.ts'
import { skillsFrom } from '../commands/subject.ts'
import { registerActivityLog } from './activity-log.ts'
import { recordHandEdits } from './hand-edits.ts'
import { chooseChangeToUndo, undoChanges } from './undo.ts'
import { defineVersionDocuments, restoreShownVersion, showHistory } from './versions.ts'

export function registerHistory(context: Context): void {
  context.command('undo', (argument) => undoChanges(context, (argument as { entryIds?: number[] } | undefined)?.entryIds))
  context.command('undoEarlier', () => chooseChangeToUndo(context))
  context.command('history', async (...args) => showHistory(context, (await skillsFrom(context, args))[0]))
  context.command('restoreVersion', () => restoreShownVersion(context))
  context.command('purge', async (argument) => (await import('./purge.ts')).purge(context, argument))
  context.command('showLog', () => context.log.show())
  defineVersionDocuments(context)
  registerActivityLog(context)
  recordHandEdits(context)
}
