import type { Context } from '../shell/context.ts'
import { registerAgentWrites } from './agent-writes.ts'

export function registerUpkeep(context: Context): void {
  context.command('reviewLibrary', async () => (await import('./review-library.ts')).showLibraryReview(context))
  registerAgentWrites(context)
}
