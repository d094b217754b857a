import type { Context } from '../shell/context.ts'
import { chooseChangeToUndo, undoChanges } from './undo.ts'

export function registerHistory(context: Context): void {
  context.command('undo', (argument) => undoChanges(context, (argument as { entryIds?: number[] } | undefined)?.entryIds))
  context.command('undoEarlier', () => chooseChangeToUndo(context))
}
