import { readEvent, readRecordedSession, type SessionHeader } from '../dsh-versions/index.ts'
import type { Context } from './dsh-types.ts'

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
