import { createReadStream, statSync } from 'node:fs'
import { text as readText } from 'node:stream/consumers'
import * as z from 'zod/mini'
import { collectInSlices } from '../../base/slices.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { Id } from '../../store/ids.ts'
import { appendToLog, growingLogReader, parseLog } from '../../store/state-log.ts'

const LATEST_BYTES = 1024 * 1024
const LATEST_LOADS = 2000

/** One turn's use of one skill. `skillId` is its record's id. */
const Use = z.strictObject({
  at: z.iso.datetime(),
  skillId: Id,
  /** In the prompt by selection, loaded by the model's tool call, invoked as `/name`, or picked. */
  how: z.enum(['injected', 'loaded', 'invoked', 'picked']),
  sessionId: z.string(),
  turn: z.optional(z.int()),
})
export type Use = z.infer<typeof Use>

export interface Usage {
  count: number
  last: Use
  /** Oldest first. */
  uses: Use[]
}

export function recordUse(desk: Desk, use: Omit<Use, 'at'>): void {
  const at = new Date().toISOString()
  appendToLog(desk, statePath(desk, 'uses', `${at.slice(0, 7)}.jsonl`), { at, ...use })
}

/** One log a month, oldest first. */
export function listUseLogs(desk: Desk): string[] {
  return listFolder(statePath(desk, 'uses'), /^[\d-]+\.jsonl$/).map((name) => statePath(desk, 'uses', name))
}

const readLines = growingLogReader(Use)

/** Oldest first. */
export function readUses(desk: Desk): Promise<Use[]> {
  return readLines(desk, listUseLogs(desk))
}

/** The latest uses other than by injection, oldest first. It reads a bounded amount, however long the logs are. */
export async function readLatestLoads(desk: Desk): Promise<Use[]> {
  let text = ''
  for (const path of listUseLogs(desk).toReversed()) {
    const start = Math.max(0, statSync(path).size - (LATEST_BYTES - text.length))
    // The start may fall inside a line. The parser skips that line as invalid.
    text = `${await readText(createReadStream(path, { start }))}\n${text}`
    if (start > 0) break
  }
  const loads = text.split('\n').filter((line) => !line.includes('"how":"injected"'))
  return collectInSlices(parseLog(desk, loads.slice(-LATEST_LOADS).join('\n'), Use, statePath(desk, 'uses')))
}

/** By skill id. A skill that was never used has no entry. */
export async function readUsage(desk: Desk): Promise<Map<string, Usage>> {
  const usage = new Map<string, Usage>()
  for (const use of await readUses(desk)) {
    const uses = usage.get(use.skillId)?.uses ?? []
    usage.set(use.skillId, { count: uses.push(use), last: use, uses })
  }
  return usage
}
