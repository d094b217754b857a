import { describeActivity, readActivity } from '../../core/library/activity/activity.ts'
import { columns, localTime } from '../../core/text/columns.ts'
import type { Invocation, Output } from './command.ts'

const LINES_SHOWN = 40

export function activity({ desk }: Invocation): Output {
  const log = readActivity(desk).map((line) => ({ ...line, message: describeActivity(line) }))
  const rows = log
    .slice(-LINES_SHOWN)
    .map(({ at, message, skills, task }) => [
      localTime(at),
      [skills?.length && `${skills.join(', ')}:`, message, task && `(${task})`].filter(Boolean).join(' '),
    ])
  const table = columns(rows) || 'No turn has been seen yet. "skill-desk doctor" says whether DSH is connected.'
  const earlier =
    log.length > LINES_SHOWN ? `${log.length - LINES_SHOWN} earlier lines are left out. --json prints them all.\n` : ''
  return { text: earlier + table, data: log }
}
