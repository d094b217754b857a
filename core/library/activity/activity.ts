import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { appendToLog, readLog } from '../../store/state-log.ts'
import { maskJson } from '../../text/secrets/mask-json.ts'
import { withoutRunValues } from '../../text/secrets/placeholders.ts'
import { type Outcome, OUTCOMES } from './outcomes.ts'

const MAX_LOG_BYTES = 256 * 1024
const MAX_TASK_CHARS = 200
const MAX_DETAIL_CHARS = 1000

const Activity = z.strictObject({
  at: z.iso.datetime(),
  outcome: z.enum(Object.keys(OUTCOMES) as Outcome[]),
  /** The particulars: a reason, an error, an option's name. */
  detail: z.optional(z.string()),
  sessionId: z.optional(z.string()),
  turn: z.optional(z.int()),
  /** The turn's request. */
  task: z.optional(z.string()),
  skills: z.optional(z.array(z.string())),
  candidateId: z.optional(z.string()),
  /** The id of the editor or CLI request that caused this activity. */
  requestId: z.optional(z.string()),
  /** The request was one of several that the person made at once. */
  inBatch: z.optional(z.boolean()),
  /** The session's folder, on a line that has a task. */
  cwd: z.optional(z.string()),
})
export type Activity = z.infer<typeof Activity>

export function activityPath(desk: Desk): string {
  return statePath(desk, 'activity', 'log.jsonl')
}

/** Adds a line to the size-limited activity log. The texts are masked and shortened here. */
export function logActivity(desk: Desk, activity: Omit<Activity, 'at'>): void {
  const { task, detail } = maskJson({ task: activity.task, detail: activity.detail })
  const line = {
    at: new Date().toISOString(),
    ...activity,
    task: task && taskLine(task),
    detail: detail && toLine(detail, MAX_DETAIL_CHARS),
  }
  appendToLog(desk, activityPath(desk), line, MAX_LOG_BYTES)
}

/** Oldest first. */
export function readActivity(desk: Desk): Activity[] {
  return readLog(desk, activityPath(desk), Activity)
}

export function describeActivity({ outcome, detail }: Pick<Activity, 'outcome' | 'detail'>): string {
  return [OUTCOMES[outcome](), detail].filter(Boolean).join(' ')
}

/** Shortens a masked request to the line that the log and a candidate's evidence keep. */
export function taskLine(request: string): string {
  // The first cut may split a value, but the second, shorter cut removes that part.
  return toLine(withoutRunValues(toLine(request, 10 * MAX_TASK_CHARS)), MAX_TASK_CHARS)
}

/** One line of at most `maxChars`. Mask the text first, because a cut secret cannot be recognised. */
export function toLine(text: string, maxChars: number): string {
  const line = text.replace(/\s+/g, ' ').trim()
  return line.length > maxChars ? `${line.slice(0, maxChars - 1).toWellFormed()}…` : line
}
