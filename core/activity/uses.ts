import * as z from 'zod/mini'
import { type Desk, statePath } from '../state/desk.ts'
import { listFolder } from '../state/files.ts'
import { Id } from '../state/ids.ts'
import { appendToLog, readLog } from '../state/state-log.ts'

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
  return listFolder(statePath(desk, 'uses')).map((name) => statePath(desk, 'uses', name))
}

/** Oldest first. */
export function readUses(desk: Desk): Use[] {
  return listUseLogs(desk).flatMap((path) => readLog(desk, path, Use))
}

/** By skill id. A skill that was never used has no entry. */
export function readUsage(desk: Desk): Map<string, Usage> {
  const usage = new Map<string, Usage>()
  for (const use of readUses(desk)) {
    const uses = usage.get(use.skillId)?.uses ?? []
    usage.set(use.skillId, { count: uses.push(use), last: use, uses })
  }
  return usage
}
