import type { RawEvent } from '../../core/library/sessions/events.ts'
import { type Content, textOf } from '../../core/library/sessions/messages.ts'
import type { Context, Session } from './dsh-types.ts'

export type SessionHeader = Session['header']

export interface RecordedSession {
  header: SessionHeader
  events: readonly RawEvent[]
}

interface Persistence {
  inspect?(id: string): Promise<{ meta: SessionHeader; events: readonly RawEvent[] }>
  open?(
    id: string,
    mode: 'read',
  ): Promise<{ header: SessionHeader; read(): Promise<{ events: readonly RawEvent[] }>; close(): Promise<void> }>
}

/** Reads the log of a live or ended session. Throws if DSH has no such session. */
export async function readRecordedSession(ctx: Context, sessionId: string): Promise<RecordedSession> {
  const live = liveSession(ctx, sessionId)
  if (live) return { header: live.header, events: eventsOf(live) }
  const persistence = ctx.get('sessionPersistence') as Persistence | undefined
  if (persistence?.open) {
    const handle = await persistence.open(sessionId, 'read')
    try {
      return { header: handle.header, events: (await handle.read()).events }
    } finally {
      await handle.close()
    }
  }
  if (!persistence?.inspect) throw new Error('This DSH profile keeps no session logs.')
  const { meta, events } = await persistence.inspect(sessionId)
  return { header: meta, events }
}

/** The events of a live session so far. */
export function eventsOf(session: Session): readonly RawEvent[] {
  return (session as { snapshotEvents?(): readonly RawEvent[] }).snapshotEvents?.() ?? session.events
}

export function liveSession(ctx: Context, sessionId: string): Session | undefined {
  return ctx.get('sessions')?.get(sessionId as Session['id'])
}

/**
 * The folder whose project skills the session gets. In DSH 0.2 the agent can change it. This uses `get`, because the service's
 * `ensure` would reset a folder that is briefly unreachable.
 */
export function folderOf(ctx: Context, session: Session): string | undefined {
  const service = ctx.get('workingDirectory') as { get(session: Session): string } | undefined
  return service ? service.get(session) : session.header.cwd
}

/** The system prompt of the session's last request. DSH 0.1 has it in the request header, and DSH 0.2 among the messages. */
export function lastSystemPrompt(session: Session): string | undefined {
  const prompts = session.deriveMessages().flatMap(({ role, content }) => (role === 'system' ? textOf(content) : []))
  return prompts.findLast(Boolean) ?? session.requestHeader()?.system
}

/** Whether the history was compacted since the last request. Compaction invalidates the provider's prompt cache. */
export function isJustCompacted(session: Session): boolean {
  return (
    eventsOf(session).findLast(({ type }) => type === 'compaction/summary' || type === 'step/end')?.type === 'compaction/summary'
  )
}

/** The position of the last event that replaced messages with a summary or shortened a tool's result, or -1. */
export function lastCompaction(session: Session): number {
  return eventsOf(session).findLastIndex(
    ({ type, surfaceOp }) => type === 'compaction/summary' || (type === 'tool/result' && typeof surfaceOp === 'object'),
  )
}

/** The text of each message that the model still sees. DSH 0.1 wraps a tool's result in a block of its own. */
export function visibleTexts(session: Session): string[] {
  return session.deriveMessages().map(({ content }) => {
    const blocks = content as (Content[number] & { content?: Content })[]
    return textOf(blocks.flatMap((block) => block.content ?? block))
  })
}

/** Whether DSH cut the middle out of this tool result to save room. */
export function isPruned(text: string): boolean {
  return text.includes('[... tool result middle pruned ...]')
}
