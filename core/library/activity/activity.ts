import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { readLog, stampOfLog } from '../../store/state-log.ts'
import { type Outcome, OUTCOMES } from './outcomes.ts'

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

let lastRead: { stamp: string; lines: Activity[] } | undefined

export function activityPath(desk: Desk): string {
  return statePath(desk, 'activity', 'log.jsonl')
}

/** Oldest first. Each candidate's risks ask for the log, so it is parsed only once for as long as it stays the same. */
export function readActivity(desk: Desk): Activity[] {
  const path = activityPath(desk)
  const stamp = stampOfLog(path)
  if (lastRead?.stamp !== stamp) lastRead = { stamp, lines: readLog(desk, path, Activity) }
  return [...lastRead.lines]
}

export function describeActivity({ outcome, detail }: Pick<Activity, 'outcome' | 'detail'>): string {
  return [OUTCOMES[outcome](), detail].filter(Boolean).join(' ')
}

/** One line of at most `maxChars`. Mask the text first, because a cut secret cannot be recognised. */
export function toLine(text: string, maxChars: number): string {
  const line = text.replace(/\s+/g, ' ').trim()
  return line.length > maxChars ? `${line.slice(0, maxChars - 1).toWellFormed()}…` : line
}
