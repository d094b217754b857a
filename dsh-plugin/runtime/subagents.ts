import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { readEvent, readRecordedSession, type SessionHeader } from '../dsh-versions/index.ts'

/** The agent, then its live parent agents, nearest first. Only a subagent has a parent here; a fork has none. */
export function withParents(ctx: Context, agent: Agent): Agent[] {
  const parent = parentIdOf(agent)
  const next = parent && ctx.get('agents')?.get(parent)
  return next ? [agent, ...withParents(ctx, next)] : [agent]
}

/** The sessions whose shelves an agent can use, nearest first: its own session, then its parents' sessions. */
export function shelfIdsOf(ctx: Context, agent: Agent): string[] {
  return [agent.id, ...withParents(ctx, agent).flatMap((each) => parentIdOf(each) ?? [])]
}

/** The agent's busy subagents, at any depth. */
export function busySubagentsOf(ctx: Context, agent: Agent): Agent[] {
  const isBusy = ({ status, inbox }: Agent): boolean => status === 'running' || inbox.hasPending
  return (ctx.get('agents')?.list() ?? []).filter(
    (each) => each !== agent && isBusy(each) && withParents(ctx, each).includes(agent),
  )
}

function parentIdOf({ session: { header } }: Agent): Agent['id'] | undefined {
  return isSubagent(header) ? header.parentSession : undefined
}

export function isSubagent({ origin }: SessionHeader): boolean {
  return origin === 'subagent'
}

/**
 * The session's id, then the ids of the sessions that it is a fork or a subagent of, nearest first. From DSH 0.2.1-rc.3 a fork
 * does not name its parent, so the list ends with the id of the first message, which all forks of a session share.
 */
export async function ancestryOf(ctx: Context, sessionId: string, descendants: string[] = []): Promise<string[]> {
  // The list stops at a session whose log was deleted.
  const { header, events = [] } = (await readRecordedSession(ctx, sessionId).catch(() => undefined)) ?? {}
  const line = [...descendants, sessionId]
  if (header?.parentSession !== undefined && !line.includes(header.parentSession))
    return ancestryOf(ctx, header.parentSession, line)
  for (const raw of events) {
    const event = readEvent(raw)
    if (event?.type === 'message' && event.message.id) return [...line, event.message.id]
  }
  return line
}
