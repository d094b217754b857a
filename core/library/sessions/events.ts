import { OWN_KIND_PREFIX } from './message-source.ts'
import { type Content, type Incoming, isOurs, readIncoming, type Source, textOf, writerOf } from './messages.ts'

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
  | { type: 'message'; message: Incoming }
  | { type: 'answer'; text: string; tokens: number }
  | { type: 'invocation'; name: string; text: string }
  | { type: 'pick'; name: string }
  | { type: 'call'; callId: string; name: string; arguments: string }
  | { type: 'result'; callId: string; text: string; failed: boolean }
  | { type: 'call-in-code'; name: string; arguments: unknown; text: string; failed: boolean }
  | { type: 'child'; id: string }
  | { type: 'goal'; id: string; isOver: boolean }
  | { type: 'folder'; cwd: string }
  | { type: 'route'; route: Route }
  | { type: 'end'; reason: string }

interface Message {
  id?: string
  role?: string
  content?: (Content[number] & { content?: Content; isError?: boolean })[]
  isError?: boolean
  toolCallId?: string
  source?: Source
}
interface EventData extends Message {
  turn?: number
  callId?: string
  name?: string
  arguments?: string
  message?: Message
  reason?: { kind?: string }
  header?: { config?: Partial<Route> }
  childId?: string
  cwd?: string
  goal?: { id?: string; phase?: string }
  cleared?: { id?: string }
  usage?: TokenUsage
}
/** DSH's counts do not overlap, except that reasoning is a part of the output. */
type TokenUsage = Partial<Record<'inputTokens' | 'outputTokens' | 'cacheReadTokens' | 'cacheWriteTokens', number>>

/** Returns `undefined` for an irrelevant or unknown event. Any field may be missing: one odd event must not break a session. */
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
      return { type: 'answer', text: textOf(message.content), tokens: tokensIn(data.usage) }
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
    case 'subagent/catalog':
      return data.childId ? { type: 'child', id: data.childId } : undefined
    case 'goal/change':
      return readGoalChange(data)
    case 'working-directory/change':
      return data.cwd ? { type: 'folder', cwd: data.cwd } : undefined
    default:
      return undefined
  }
}

function tokensIn(usage: TokenUsage | undefined): number {
  const counts = [usage?.inputTokens, usage?.outputTokens, usage?.cacheReadTokens, usage?.cacheWriteTokens]
  return counts.reduce<number>((sum, count) => sum + (Number.isInteger(count) ? count! : 0), 0)
}

function readUserMessage(message: Message): TurnEvent | undefined {
  const { source, content } = message
  // The picker's summary starts with the skill's name.
  if (isOurs(message, 'picker')) return { type: 'pick', name: source?.summary?.split(':')[0] ?? '' }
  if (source?.kind === 'skill-invocation') return { type: 'invocation', name: source.name ?? '', text: textOf(content) }
  if (source?.kind === 'skill-catalog' || writerOf(source).startsWith(OWN_KIND_PREFIX)) return undefined
  return { type: 'message', message: readIncoming(message) }
}

/** DSH 0.1 wraps the result in a block of a user message. DSH 0.2 uses a message with the role `tool`. */
function readToolResult(message: Message): TurnEvent {
  const result = message.role === 'tool' ? message : message.content?.[0]
  const callId = message.toolCallId ?? message.source?.callId ?? ''
  return { type: 'result', callId, text: textOf(result?.content), failed: result?.isError === true }
}

/** A paused goal is not over. */
function readGoalChange({ goal, cleared }: EventData): TurnEvent | undefined {
  const id = (cleared ?? goal)?.id
  return id ? { type: 'goal', id, isOver: goal?.phase !== 'active' && goal?.phase !== 'paused' } : undefined
}

/** Reads the id of a started subagent from a tool result. DSH 0.1 has no event for starting one. */
export function childStartedBy(result: string): string | undefined {
  return /^started subagent (\S+)/.exec(result)?.[1]
}

export function titleIn({ type, data }: RawEvent): string | undefined {
  return type === 'session/title' ? (data as { title: string }).title : undefined
}

/** The provider of a reply that came without a count of its tokens. */
export function providerWithoutUsage({ type, data }: RawEvent): string | undefined {
  if (type !== 'assistant/message') return undefined
  const { usage, interrupted, message } = data as { usage?: object; interrupted?: true; message?: { source?: Partial<Route> } }
  return usage || interrupted ? undefined : message?.source?.provider
}
