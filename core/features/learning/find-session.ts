import { join } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { readActivity } from '../../library/activity/activity.ts'
import { readPlugins } from '../../library/activity/plugin-status.ts'
import { readSessionInfo } from '../../library/skills/session-info.ts'
import type { Desk } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'

/** Resolves a session id or a prefix of one. DSH may keep its logs elsewhere, so Skill Desk's records are searched too. */
export function findSessionId(desk: Desk, typed: string): string {
  const word = typed.trim()
  const root = join(desk.dshHome, 'sessions')
  const known = new Set([
    ...listFolder(root).flatMap((project) => listFolder(join(root, project))),
    ...readPlugins(desk).flatMap(({ liveSessions }) => liveSessions),
    ...readActivity(desk).flatMap(({ sessionId, requestId }) => (requestId === undefined ? (sessionId ?? []) : [])),
  ])
  if (known.has(word) || (word !== '' && readSessionInfo(desk, word))) return word
  const matches = [...known].filter((id) => word !== '' && (id.startsWith(word) || id.startsWith(`session-${word}`)))
  if (matches.length === 1) return matches[0]!
  throw matches.length === 0
    ? new Refusal('not-found', t('DSH has no session "{0}".', word.slice(0, 200)))
    : new Refusal('conflict', t('{0} sessions start with "{1}". Give more of the id.', matches.length, word))
}

/** Whether a word is an id that DSH makes, or the start of one. `session-cookie` is not. */
export function looksLikeSessionId(word: string): boolean {
  return /^session-[\da-f-]+$/.test(word)
}
