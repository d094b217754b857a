import { messageOf } from '../../core/base/refusal.ts'
import { expireSavedTurns } from '../../core/features/learning/index.ts'
import type { Context } from '../commands/context.ts'
import { registerAgentWrites } from './agent-writes.ts'

const EXPIRY_DELAY_MS = 30_000

export function registerUpkeep(context: Context): void {
  context.command('reviewLibrary', async () => (await import('./review-library.ts')).showLibraryReview(context))
  registerAgentWrites(context)
  // Saved turns must expire even if DSH never runs again.
  const expiry = setTimeout(() => {
    if (!context.model.faults.has('format')) expireSavedTurns(context.desk).catch((error) => context.log.warn(messageOf(error)))
  }, EXPIRY_DELAY_MS)
  context.own({ dispose: () => clearTimeout(expiry) })
}
