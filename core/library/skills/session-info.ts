import * as z from 'zod/mini'
import type { Desk } from '../../store/desk.ts'
import { readState, writeState } from '../../store/state-file.ts'
import { sessionFolder } from './roots.ts'

/** What the editor shows of a DSH session. `readPlugins` tells whether the session is live. */
const SessionInfo = z.strictObject({
  /** The caller must mask the title, because only the caller knows the session's secrets. */
  title: z.optional(z.string()),
  cwd: z.optional(z.string()),
  lastActiveAt: z.iso.datetime(),
})
export type SessionInfo = z.infer<typeof SessionInfo>

/** Purge writes this title, so that the plugin does not store the session's real title again. */
export const PURGED_TITLE = ''

export function readSessionInfo(desk: Desk, sessionId: string): SessionInfo | undefined {
  return readState(desk, infoPath(desk, sessionId), SessionInfo)
}

export function saveSessionInfo(desk: Desk, sessionId: string, info: SessionInfo): void {
  writeState(desk, infoPath(desk, sessionId), info, { durable: false })
}

function infoPath(desk: Desk, sessionId: string): string {
  return `${sessionFolder(desk, sessionId)}.json`
}
