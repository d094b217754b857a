import { isConnected } from '../../core/connect/connection.ts'
import { injectionOf } from '../injection/state.ts'
import type { Context } from '../shell/context.ts'
import type { Cost } from './protocol.ts'

/** What a new session in the first folder is sent. Without the plugin, that is what stock DSH sends. */
export async function measureCost(context: Context): Promise<Cost> {
  const { desk, model } = context
  const { own, stock } = await context.worker.run('catalogTokens', undefined)
  if (model.plugins.length === 0 && !isConnected(desk)) return { catalog: stock, injected: 0, stock, connected: false }
  return { catalog: own, injected: injectionOf(context).report.tokens, stock, connected: true }
}
