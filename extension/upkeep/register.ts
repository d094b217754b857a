import { expireSavedTurns } from '../../core/drafting/saved-turns.ts'
import { messageOf } from '../../core/refusal.ts'
import type { Context } from '../shell/context.ts'
import { registerAgentWrites } from './agent-writes.ts'

const EXPIRY_DELAY_MS = 30_000

export function registerUpkeep(context: Context): void {
  context.command('reviewLibrary', async () => (await import('./review-library.ts')).showLibraryReview(context))
  registerAgentWrites(context)
  // Saved turns must expire even where DSH is not run again.
  const expiry = setTimeout(() => {
    if (!context.model.faults.has('format')) expireSavedTurns(context.desk).catch((error) => context.log.warn(messageOf(error)))
  }, EXPIRY_DELAY_MS)
  context.own({ dispose: () => clearTimeout(expiry) })
}
