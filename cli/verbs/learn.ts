import { describeCost, describeLesson, findPastLessons, requestLessons } from '../../core/features/learning/index.ts'
import { describeActivity } from '../../core/library/activity/activity.ts'
import { followRequests } from '../../core/library/activity/follow-requests.ts'
import { columns } from '../../core/text/columns.ts'
import { countFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'
import { withTerminalProgress } from './progress.ts'

export async function learn(invocation: Invocation): Promise<Output> {
  const { desk, switches } = invocation
  const days = countFrom(invocation, 'days')
  const found = await withTerminalProgress('Reading sessions', (progress) => findPastLessons(desk, { days, ...progress }))
  const { sessions, damaged, lessons, more } = found
  const lines = [
    ...damaged.map(({ path, reason }) => `Skipped the damaged log ${path}: ${reason}`),
    `Sessions read: ${sessions}.`,
  ]
  const data = { ...found, lessons: lessons.map(({ messageIds: _ids, ...lesson }) => lesson), calls: lessons.length }
  if (lessons.length === 0)
    return { text: [...lines, 'They hold no recurring task and no correction that is new.'].join('\n'), data }

  const rest = more > 0 ? [`${more} more were found. A later run offers them.`] : []
  lines.push('', columns(lessons.map((lesson) => [describeLesson(lesson), lesson.request])), ...rest, '', describeCost(lessons))
  if (!switches.has('yes'))
    return { text: [...lines, 'Nothing was sent. To draft these, run this again with --yes.'].join('\n'), data }

  const requests = await requestLessons(desk, lessons)
  const { results, isCancelled } = await withTerminalProgress('Drafting (Ctrl-C cancels the rest)', async (progress) => ({
    results: await followRequests(desk, requests, progress),
    isCancelled: progress.signal.aborted,
  }))
  const open = results.filter((result) => !result).length
  const ended = results.flatMap((result) =>
    result ? [result.skills?.length ? `${result.skills.join(', ')}:` : [], describeActivity(result)].flat().join(' ') : [],
  )
  const state = isCancelled
    ? `Cancelled: ${open}. A later run offers them again.`
    : `Waiting for DSH: ${open}. It drafts them when it next runs.`
  return {
    text: [
      ...lines,
      '',
      ...ended,
      ...(open > 0 ? [state] : []),
      ...(results.some((result) => result?.candidateId) ? ['"skill-desk list" shows the candidates.'] : []),
    ].join('\n'),
    data: { ...data, results: results.filter(Boolean), waitingForDsh: open > 0 && !isCancelled },
    failed: isCancelled || results.some((result) => result?.outcome === 'draft-failed'),
  }
}
