import { randomUUID } from 'node:crypto'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { toLine } from '../../core/library/activity/activity.ts'
import { OWN_KIND_PREFIX, OWN_KINDS_SINCE, portableSource } from '../../core/library/sessions/message-source.ts'
import type { Purpose } from '../../core/library/sessions/messages.ts'
import type { Session } from './dsh-types.ts'

const MAX_SUMMARY_CHARS = 120

/** How DSH Web may show a message: as one line, or as a list of skills. */
type Display = { summary: string; entries?: { name: string; description: string }[] }

/** Builds a message for `session`. DSH 0.2 refuses to upgrade an older log that holds an unknown message kind. */
export function sessionMessage(session: Session, purpose: Purpose, text: string, { summary, entries }: Display): UserMessage {
  const notice = { kind: OWN_KIND_PREFIX + purpose, form: 'notice', summary: toLine(summary, MAX_SUMMARY_CHARS) }
  if (session.header.version < OWN_KINDS_SINCE) return userMessage(text, portableSource(notice))
  return userMessage(text, entries ? { kind: notice.kind, form: 'catalog', entries } : notice)
}

/** A message for a call outside any session. */
export function oneOffMessage(text: string): UserMessage {
  return userMessage(text, { kind: 'skill-desk' })
}

function userMessage(text: string, source: object): UserMessage {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source } as unknown as UserMessage
}
