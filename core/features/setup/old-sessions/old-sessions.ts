// Release 0.1.0 wrote kinds of message into sessions of DSH 0.1 that make DSH 0.2 refuse the whole session.
import { readFileSync, statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import * as z from 'zod/mini'
import { messageOf } from '../../../base/refusal.ts'
import { collectInSlices } from '../../../base/slices.ts'
import { readPlugins } from '../../../library/activity/plugin-status.ts'
import { OWN_KINDS_SINCE } from '../../../library/sessions/message-source.ts'
import { listLogFiles } from '../../../library/sessions/recorded.ts'
import { type Desk, statePath } from '../../../store/desk.ts'
import { listFolder, PRIVATE_FILE, writeAtomically } from '../../../store/files.ts'
import { readState, writeState } from '../../../store/state-file.ts'
import { mendedLog } from './mend-log.ts'

export const BACKUP_SUFFIX = '.before-skill-desk-fix'

/** The stamps of the logs that need no mending, so that no log is read twice. */
const CheckedLogs = z.strictObject({ stamps: z.array(z.string()) })

export interface Mending {
  mended: number
  /** How many logs were skipped because a running DSH has them open. */
  live: number
  failed: { path: string; reason: string }[]
}

/** The paths of the logs that DSH 0.2 would refuse because of Skill Desk's messages. */
export async function findUnreadableSessions(desk: Desk, signal?: AbortSignal): Promise<string[]> {
  const cache = statePath(desk, 'cache', 'sound-sessions.json')
  const known = new Set(readState(desk, cache, CheckedLogs)?.stamps)
  const stamps: string[] = []
  const unreadable: string[] = []
  for (const { path, stamp } of (await collectInSlices(oldLogs(desk), signal)).flat()) {
    // Other damage to a log is ignored here, because DSH reports it.
    if (!known.has(stamp) && (await readMended(path, signal).catch(() => undefined))) unreadable.push(path)
    else stamps.push(stamp)
    signal?.throwIfAborted()
  }
  try {
    if (stamps.some((stamp) => !known.has(stamp))) writeState(desk, cache, { stamps }, { durable: false })
  } catch {
    // The cache only saves time.
  }
  return unreadable
}

/** Mends each log that `findUnreadableSessions` finds, and keeps the original beside it. */
export async function mendSessions(desk: Desk): Promise<Mending> {
  const mending: Mending = { mended: 0, live: 0, failed: [] }
  for (const path of await findUnreadableSessions(desk)) {
    try {
      const stamp = stampOf(path)
      const { bytes, mended } = (await readMended(path)) ?? {}
      if (!bytes || !mended) continue
      const isInUse = isLive(desk, path) || stampOf(path) !== stamp
      if (!isInUse) replace(path, bytes, mended)
      mending[isInUse ? 'live' : 'mended']++
    } catch (error) {
      mending.failed.push({ path, reason: messageOf(error) })
    }
  }
  return mending
}

function* oldLogs(desk: Desk): Generator<{ path: string; stamp: string }[]> {
  for (const { path, format } of listLogFiles(desk)) yield format < OWN_KINDS_SINCE ? [{ path, stamp: stampOf(path) }] : []
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false })
  return `${basename(dirname(path))}:${stats?.size}:${stats?.ctimeMs}`
}

async function readMended(path: string, signal?: AbortSignal): Promise<{ bytes: Buffer; mended: Buffer } | undefined> {
  const bytes = readFileSync(path)
  const mended = await mendedLog(bytes, path.endsWith('.zstd'), signal)
  return mended && { bytes, mended }
}

/** DSH 0.1 does not lock its logs, so only the plugin's published status shows that a session is open. */
function isLive(desk: Desk, path: string): boolean {
  return readPlugins(desk).some(({ liveSessions }) => liveSessions.includes(basename(dirname(path))))
}

function replace(path: string, original: Buffer, mended: Buffer): void {
  const earlier = listFolder(dirname(path)).filter((name) => name.endsWith(BACKUP_SUFFIX)).length
  const backup = `${path}${earlier > 0 ? `.${earlier + 1}` : ''}${BACKUP_SUFFIX}`
  writeAtomically(backup, original, { mode: PRIVATE_FILE })
  writeAtomically(path, mended, { mode: statSync(path).mode & 0o777 })
}
