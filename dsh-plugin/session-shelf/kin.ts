import type { Agent, Context, Session } from '../runtime/dsh-types.ts'
import { liveSession } from '../runtime/dsh-versions.ts'
import { isSubagent } from '../runtime/turns.ts'

/** The sessions whose shelves an agent has, nearest first: its own, then those that it works for. A fork has only its own. */
export function shelfIdsOf(ctx: Context, agent: Agent): string[] {
  const ids: string[] = [agent.id]
  let session: Session | undefined = agent.session
  while (session && isSubagent(session.header) && session.header.parentSession !== undefined) {
    ids.push(session.header.parentSession)
    session = liveSession(ctx, session.header.parentSession)
  }
  return ids
}
