// Reads the logs that DSH keeps of its sessions, without DSH.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isRecord } from '../../base/is-record.ts'
import { t } from '../../base/messages.ts'
import type { Desk } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import type { RawEvent } from './events.ts'
import type { SessionLog } from './turn.ts'
import { contentOfFrame, framesIn, startsFrame } from './zstd-frames.ts'

const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/
/** These rows make up most of a log, and say nothing about a turn that other rows do not. Parsing them would double the time. */
const BULKY_ROW = /^\{"type":"(?:assistant\/chunk|request\/header|system\/message|[a-z-]+-chunks)"/

export interface LogFile {
  sessionId: string
  path: string
  /** The version of DSH's session format. */
  format: number
}

/** DSH keeps a log for each format that a session has been in, and reads the newest. */
export function* listLogFiles({ dshHome }: Desk, wantedId?: string): Generator<LogFile> {
  const root = join(dshHome, 'sessions')
  for (const project of listFolder(root)) {
    for (const sessionId of listFolder(join(root, project)).filter((id) => id === (wantedId ?? id))) {
      const folder = join(root, project, sessionId)
      const logs = listFolder(folder, LOG_NAME).map((name) => ({ name, format: Number(LOG_NAME.exec(name)![1] ?? 0) }))
      const [newest] = logs.sort((a, b) => b.format - a.format)
      if (newest) yield { sessionId, path: join(folder, newest.name), format: newest.format }
    }
  }
}

/** Throws if the log is damaged, which may show only while its events are read. An end that a crash cut short is no damage. */
export function openLogFile({ path }: LogFile): SessionLog {
  const rows = rowsOf(path)
  const header: unknown = rows.next().value
  if (!isRecord(header) || header.type !== 'session') throw new Error(t('It does not start as a DSH session log does.'))
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)
  return { header: { cwd: text(header.cwd), origin: text(header.origin) }, events: rows }
}

function* rowsOf(path: string): Generator<RawEvent, void> {
  for (const part of partsOf(path)) {
    for (const line of part.toString().split('\n').slice(0, -1))
      if (line.trim() && !BULKY_ROW.test(line)) yield JSON.parse(line) as RawEvent
  }
}

function* partsOf(path: string): Generator<Buffer, void, void> {
  const bytes = readFileSync(path)
  if (!path.endsWith('.zstd')) return yield bytes
  let read = 0
  for (const frame of framesIn(bytes)) {
    read += frame.length
    yield contentOfFrame(frame)
  }
  if (!startsFrame(bytes.subarray(read))) throw new Error(t('It holds data that is not Zstandard, from byte {0}.', read))
}
