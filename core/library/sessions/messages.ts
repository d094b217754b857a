// Reads the messages of a session, whichever version of DSH wrote them.
import { OWN_KIND_PREFIX } from './message-source.ts'

/** What a Skill Desk message carries. */
export type Purpose = 'catalog' | 'injection' | 'picker' | 'tool'

/** What started a turn. Only `person` means typed input. `other` is an unknown kind of message. */
export type Origin = 'person' | 'goal' | 'schedule' | 'report' | 'other'

export interface Source {
  kind: string
  plugin?: string
  form?: string
  name?: string
  summary?: string
  callId?: string
  goalId?: string
  senderSessionId?: string
}

export type Content = readonly { type: string; text?: string; attachment?: { name?: string } }[]

/** A message in the user's role, whoever wrote it. */
export interface Incoming {
  id?: string | undefined
  /** `context` is background that DSH or a plugin adds, and asks for nothing. */
  origin: Origin | 'context'
  text: string
  /** The names of the attached files and images. */
  attachments?: string[]
  goalId?: string | undefined
  /** The id of the subagent that sent a report. */
  sender?: string | undefined
}

const ORIGINS = new Map<string, Origin>([
  ['user', 'person'],
  ['user-question-reply', 'person'],
  ['goal', 'goal'],
  ['schedule', 'schedule'],
  ['subagent-settled', 'report'],
  ['subagent-report', 'report'],
  ['agent-message', 'report'],
  ['coordinator', 'report'],
  ['tool-jobs', 'report'],
])
/** If a turn has several messages, its origin is the first of these that occurs. */
const PRECEDENCE: Origin[] = ['person', 'goal', 'schedule', 'report', 'other']
const CONTEXT_FORMS = ['instructions', 'catalog', 'snapshot', 'recall']
/** DSH wraps a goal's objective or a scheduled prompt in its own instructions, as a JSON string. This matches that string. */
const QUOTED_REQUEST = /(?<=^Objective: |^reminder_prompt_json: |"reminder_prompt":)"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4})*"/gm

/** DSH 0.2 adds a block that starts like this to a subagent's task. It says how to report, and is no part of the task. */
const SUBAGENT_GUIDANCE = 'Your parent agent id is '

/** The text blocks of a message's content. */
export function textOf(content: Content = []): string {
  return content.flatMap((block) => (block.type === 'text' ? (block.text ?? []) : [])).join('\n')
}

/** DSH 0.1 gives most messages the kind `plugin` plus a `plugin` name. Upgrading a session joins them as `plugin:<name>`. */
export function writerOf(source: Source | undefined): string {
  return (source?.kind === 'plugin' ? source.plugin : source?.kind)?.replace(/^plugin:/, '') ?? ''
}

export function isOurs({ source }: { source?: Source }, purpose: Purpose): boolean {
  return writerOf(source) === OWN_KIND_PREFIX + purpose
}

export function readIncoming({ id, source, content }: { id?: string; source?: Source; content?: Content }): Incoming {
  const origin = ORIGINS.get(writerOf(source)) ?? (CONTEXT_FORMS.includes(source?.form ?? '') ? 'context' : 'other')
  const whole = textOf(content?.filter(({ text = '' }, index) => index === 0 || !text.startsWith(SUBAGENT_GUIDANCE)))
  const quoted = origin === 'goal' || origin === 'schedule' ? whole.match(QUOTED_REQUEST) : null
  const text = quoted?.map((each) => JSON.parse(each) as string).join('\n\n') ?? whole
  const attachments = (content ?? []).flatMap(({ type, attachment }) => (attachment ? (attachment.name ?? type) : []))
  return {
    id,
    origin,
    text,
    ...(attachments.length > 0 && { attachments }),
    goalId: source?.goalId,
    sender: source?.senderSessionId,
  }
}

/** Selects the messages of a turn that make up its request. */
export function requestAmong(messages: Incoming[]): { origin: Origin; parts: Incoming[]; text: string } {
  const origin = PRECEDENCE.find((each) => messages.some((message) => message.origin === each)) ?? 'other'
  const parts = messages.filter((message) => message.origin === origin)
  return { origin, parts, text: parts.map(({ text }) => text).join('\n\n') }
}
