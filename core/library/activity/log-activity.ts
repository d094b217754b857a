import type { Desk } from '../../store/desk.ts'
import { appendToLog } from '../../store/state-log.ts'
import { maskJson } from '../../text/secrets/mask-json.ts'
import { withoutRunValues } from '../../text/secrets/placeholders.ts'
import { type Activity, activityPath, toLine } from './activity.ts'

const MAX_LOG_BYTES = 256 * 1024
const MAX_TASK_CHARS = 200
const MAX_DETAIL_CHARS = 1000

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

/** Shortens a masked request to the line that the log and a candidate's evidence keep. */
export function taskLine(request: string): string {
  // The first cut may split a value, but the second, shorter cut removes that part.
  return toLine(withoutRunValues(toLine(request, 10 * MAX_TASK_CHARS)), MAX_TASK_CHARS)
}
