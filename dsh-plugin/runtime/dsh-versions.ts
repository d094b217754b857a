// Every difference between DSH 0.1 and 0.2 is here. Features are detected; no version number is compared.
import { randomUUID } from 'node:crypto'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import type { Agent, Context, Session } from './dsh-types.ts'

export type SessionHeader = Session['header']

/** The source of a message that carries a picked skill. */
export const PICKER_KIND = 'skill-desk-picker'

export interface Route {
  provider: string
  model: string
}

/** A session event of any version. */
export interface RawEvent {
  type: string
  data: unknown
  surfaceOp?: unknown
}

/** What a session event means for a turn, whichever version wrote it. */
export type TurnEvent =
  | { type: 'start'; turn: number }
  | { type: 'request' | 'answer'; text: string }
  | { type: 'invocation' | 'pick'; name: string }
  | { type: 'call'; callId: string; name: string; arguments: string }
  | { type: 'result'; callId: string; text: string; failed: boolean }
  | { type: 'call-in-code'; name: string; arguments: unknown; text: string; failed: boolean }
  | { type: 'route'; route: Route }
  | { type: 'end'; reason: string }

interface Block {
  type: string
  text?: string
  content?: Block[]
  isError?: boolean
}
interface Message {
  role?: string
  content?: Block[]
  isError?: boolean
  toolCallId?: string
  source?: { kind: string; name?: string; summary?: string; callId?: string }
}
interface EventData extends Message {
  turn?: number
  callId?: string
  name?: string
  arguments?: string
  message?: Message
  reason?: { kind?: string }
  header?: { config?: Partial<Route> }
}

/**
 * Answers `undefined` for an event that says nothing about the turn, or is of a type that we do not know. No field is relied on:
 * one odd event must not make a whole session unreadable.
 */
export function readEvent({ type, data: raw, surfaceOp }: RawEvent): TurnEvent | undefined {
  // Compaction writes shortened copies of earlier messages.
  if (typeof surfaceOp === 'object') return undefined
  const data = (raw ?? {}) as EventData
  const { callId = '', name = '', message = {} } = data
  switch (type) {
    case 'turn/start':
      return { type: 'start', turn: data.turn ?? 0 }
    case 'turn/end':
      return { type: 'end', reason: data.reason?.kind ?? 'unknown' }
    case 'user/message':
      return readUserMessage(data)
    case 'assistant/message':
      return { type: 'answer', text: textOf(message.content) }
    case 'request/header': {
      const { provider, model } = data.header?.config ?? {}
      return provider && model ? { type: 'route', route: { provider, model } } : undefined
    }
    case 'tool/call':
      return { type: 'call', callId, name, arguments: data.arguments ?? '' }
    case 'tool/result':
      return readToolResult(message)
    case 'tool/code-dispatch':
    case 'tool/ptc-dispatch':
      return { type: 'call-in-code', name, arguments: data.arguments, text: textOf(data.content), failed: data.isError === true }
    default:
      return undefined
  }
}

function readUserMessage({ source, content }: Message): TurnEvent | undefined {
  if (source?.kind === 'user') return { type: 'request', text: textOf(content) }
  // The picker's summary starts with the skill's name.
  if (source?.kind === PICKER_KIND) return { type: 'pick', name: source.summary?.split(':')[0] ?? '' }
  return source?.kind === 'skill-invocation' && source.name !== undefined ? { type: 'invocation', name: source.name } : undefined
}

/** 0.1 wraps the result in a block of a user message; 0.2 has a message of the role `tool`. */
function readToolResult(message: Message): TurnEvent {
  const result = message.role === 'tool' ? message : message.content?.[0]
  const callId = message.toolCallId ?? message.source?.callId ?? ''
  return { type: 'result', callId, text: textOf(result?.content), failed: result?.isError === true }
}

export function titleIn({ type, data }: RawEvent): string | undefined {
  return type === 'session/title' ? (data as { title: string }).title : undefined
}

/** The text blocks of a message's content. */
export function textOf(content: readonly { type: string; text?: string }[] = []): string {
  return content.flatMap((block) => (block.type === 'text' ? (block.text ?? []) : [])).join('\n')
}

/** A message of ours for the model. It has a source kind of its own, since 0.2 has no kind `plugin`. */
export function userMessage(text: string, source: { kind: `skill-desk${string}` } & Record<string, unknown>): UserMessage {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source } as unknown as UserMessage
}

interface WorkingDirectory {
  ensure(agent: Agent, signal?: AbortSignal): Promise<string>
}

/** The folder whose project skills the agent gets. In 0.2 it can change during a session. */
export async function workingDirectoryOf(ctx: Context, agent: Agent, signal?: AbortSignal): Promise<string | undefined> {
  const service = ctx.get('workingDirectory') as WorkingDirectory | undefined
  return service ? service.ensure(agent, signal) : agent.session.header.cwd
}

/** The same for a session that may have no agent any more, or whose folder is gone. */
export async function folderOf(ctx: Context, { id, header }: Session): Promise<string | undefined> {
  const agent = ctx.get('agents')?.get(id)
  return agent ? workingDirectoryOf(ctx, agent).catch(() => header.cwd) : header.cwd
}

/** The options for `ctx.skills.list`, `.snapshot` and `.get`. Without them web finds nothing and calls that complete. */
export async function skillLookup(
  ctx: Context,
  agent: Agent,
  signal?: AbortSignal,
): Promise<{ scope: Agent; cwd?: string; signal?: AbortSignal }> {
  return { scope: agent, cwd: await workingDirectoryOf(ctx, agent, signal), signal }
}

/** The agent's preset now. Headless has none. */
export function presetOf(ctx: Context, agent: Agent): string | undefined {
  return ctx.get('agentPresets')?.composedPreset(agent.ctx)
}

/** 0.2 calls the `code` preset `ptc`. */
export function isSamePreset(a: string, b: string): boolean {
  const current = (name: string): string => (name === 'code' ? 'ptc' : name)
  return current(a) === current(b)
}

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

/** A session's log, live or not. Throws where DSH has no such session. */
export async function readRecordedSession(ctx: Context, sessionId: string): Promise<RecordedSession> {
  return readLog(ctx.get('sessionPersistence') as Persistence | undefined, sessionId, async () => {
    const live = liveSession(ctx, sessionId)
    if (live) await ctx.get('sessions')?.flush(live)
  })
}

/** 0.1 inspects a session as it is in memory. 0.2 opens its file, which must be flushed first. */
export async function readLog(
  persistence: Persistence | undefined,
  sessionId: string,
  flush: () => Promise<void>,
): Promise<RecordedSession> {
  if (persistence?.open) {
    await flush()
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
