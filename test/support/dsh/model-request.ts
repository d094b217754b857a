import type { IncomingHttpHeaders } from 'node:http'
import type { Protocol } from './model-protocols.ts'

/** `one-off` is any other call without tools: drafting, revising or the picker. */
export type RequestKind = 'agent' | 'title' | 'compaction' | 'one-off'

export interface ChatBody {
  model: string
  stream?: boolean
  messages: { role: string; content?: string | { text?: string }[] | null }[]
  tools?: { function: { name: string; description: string; parameters: unknown } }[]
  [field: string]: unknown
}

export interface ModelRequest {
  kind: RequestKind
  sessionId?: string
  system: string
  /** Every message, the system prompt too, as plain text. */
  messages: { role: string; text: string }[]
  /** The text of all messages, joined. */
  text: string
  toolNames: string[]
  /** What each tool call so far returned. */
  toolResults: string[]
  body: ChatBody
  headers: IncomingHttpHeaders
  /** The body as it was sent. */
  raw: string
  /** Its size, without what DSH 0.2 adds that is not the model's context. */
  bytes: number
  /** `performance.now()` on arrival. */
  at: number
}

function kindOf(body: ChatBody, system: string, headers: IncomingHttpHeaders): RequestKind {
  if (headers['x-deepseek-harness-compact']) return 'compaction'
  if (body.tools?.length) return 'agent'
  return system.startsWith('Create a concise title') ? 'title' : 'one-off'
}

export function readRequest(raw: string, headers: IncomingHttpHeaders, protocol: Protocol): ModelRequest {
  const at = performance.now()
  const { dsh_plugin_packages, dsh_session_log, ...context } = JSON.parse(raw) as Record<string, unknown>
  const body = protocol.asChat(context as never)
  const messages = body.messages.map(({ role, content }) => ({
    role, text: typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join(''),
  }))
  const textsOf = (role: string): string[] => messages.filter((message) => message.role === role).map(({ text }) => text)
  const system = textsOf('system').join('\n')
  return {
    kind: kindOf(body, system, headers),
    sessionId: headers['x-deepseek-harness-session-id'] as string | undefined,
    text: messages.map(({ text }) => text).join('\n'),
    toolNames: (body.tools ?? []).map((tool) => tool.function.name),
    toolResults: textsOf('tool'),
    bytes: Buffer.byteLength(JSON.stringify(context)),
    at, system, messages, body, headers, raw,
  }
}
