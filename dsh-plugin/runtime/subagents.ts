import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { readEvent, readRecordedSession, type SessionHeader } from '../dsh-versions/index.ts'

/** The agent, then the live agents that it works for, nearest first. A fork works for nobody. */
export function chainOf(ctx: Context, agent: Agent): Agent[] {
  const parent = employerOf(agent)
  const next = parent && ctx.get('agents')?.get(parent)
  return next ? [agent, ...chainOf(ctx, next)] : [agent]
}

/** The sessions whose shelves an agent has, nearest first: its own, then those that it works for. */
export function shelfIdsOf(ctx: Context, agent: Agent): string[] {
  return [agent.id, ...chainOf(ctx, agent).flatMap((each) => employerOf(each) ?? [])]
}

/** The subagents that are at work for the agent now, at any depth. */
export function busyHelpersOf(ctx: Context, agent: Agent): Agent[] {
  const isBusy = ({ status, inbox }: Agent): boolean => status === 'running' || inbox.hasPending
  return (ctx.get('agents')?.list() ?? []).filter((each) => each !== agent && isBusy(each) && chainOf(ctx, each).includes(agent))
}

function employerOf({ session: { header } }: Agent): Agent['id'] | undefined {
  return isSubagent(header) ? header.parentSession : undefined
}

export function isSubagent({ origin }: SessionHeader): boolean {
  return origin === 'subagent'
}

/**
 * The session, then the one that it is a fork or a subagent of, and so on up to the first. From DSH 0.2.1-rc.3 a fork does not name
 * its parent, so the list ends with the id of the first message, which all forks of a session share.
 */
export async function ancestryOf(ctx: Context, sessionId: string, descendants: string[] = []): Promise<string[]> {
  // A session whose log was deleted ends the line.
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
