import { statSync } from 'node:fs'
import { basename } from 'node:path'
import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { readIfPresent } from '../../store/files.ts'
import { Id } from '../../store/ids.ts'
import { appendToLog, parseLog, readLog } from '../../store/state-log.ts'
import { listOutcomeLogs } from '../activity/use-outcomes.ts'

/** With its older part, the log holds the latest 400 to 1,000 requests or so. */
const MAX_LOG_BYTES = 128 * 1024

/** Identifies one use of a skill. A skill that is not a file has no id. */
const UseKey = z.object({ skillId: z.optional(Id), sessionId: z.string(), turn: z.int() })

/** A request for which a skill was loaded. Its texts are masked. */
const LearnedRequest = z.strictObject({
  ...UseKey.shape,
  at: z.iso.datetime(),
  name: z.string(),
  task: z.string(),
  /** The model's search that found the skill. */
  search: z.optional(z.string()),
  /** Stands for the whole request, if `task` holds only its start. */
  fingerprint: z.optional(z.string()),
})
export type LearnedRequest = z.infer<typeof LearnedRequest>

export function learnedRequestsPath(desk: Desk): string {
  return statePath(desk, 'learned', 'requests.jsonl')
}

export function learnRequest(desk: Desk, request: Omit<LearnedRequest, 'at'>): void {
  appendToLog(desk, learnedRequestsPath(desk), { at: new Date().toISOString(), ...request }, MAX_LOG_BYTES)
}

/** Changes whenever `readLearnedRequests` may give something else. */
export function learnedStamp(desk: Desk): string {
  const path = learnedRequestsPath(desk)
  return [path, `${path}.1`, ...listOutcomeLogs(desk).slice(-1)]
    .map((file) => statSync(file, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.size}:${stats?.ctimeMs}`)
    .join()
}

function keyOf({ skillId, sessionId, turn }: z.infer<typeof UseKey>): string {
  return `${skillId} ${sessionId} ${turn}`
}

/** Parses only the corrections, which are a tiny part of the outcomes. */
function correctedSince(desk: Desk, month: string): Set<string> {
  const corrections = listOutcomeLogs(desk)
    .filter((path) => basename(path) >= month)
    .flatMap((path) => {
      const lines = (readIfPresent(path)?.toString() ?? '').split('\n').filter((line) => line.includes('"corrected":'))
      return [...parseLog(desk, lines.join('\n'), UseKey, path)]
    })
  return new Set(corrections.map(keyOf))
}

/** Oldest first. A use that the person corrected afterwards teaches nothing. */
export function readLearnedRequests(desk: Desk): LearnedRequest[] {
  const requests = readLog(desk, learnedRequestsPath(desk), LearnedRequest)
  if (requests.length === 0) return []
  const corrected = correctedSince(desk, requests[0]!.at.slice(0, 7))
  return requests.filter((request) => !corrected.has(keyOf(request)))
}
