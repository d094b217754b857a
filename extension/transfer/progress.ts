import { t } from '../../core/base/messages.ts'
import type { Context } from '../commands/context.ts'
import { type NotificationButton, showInfo, showWarning } from '../dialogs/notifications.ts'

/** Shows one notification with the summary and the first problem. All problems go to the log. */
export function showResult({ log }: Context, summary: string, problems: string[], ...buttons: NotificationButton[]): void {
  const [first, ...rest] = problems
  if (first === undefined) return showInfo(summary, ...buttons)
  for (const problem of problems) log.warn(problem)
  const more = rest.length > 0 ? [{ title: t('Show All {0} Problems', problems.length), command: 'skillDesk.showLog' }] : []
  showWarning(`${summary} ${first}`, ...buttons, ...more)
}

export function reviewButtons(first: { id: string } | undefined): NotificationButton[] {
  return first ? [{ title: t('Review'), command: 'skillDesk.diff', arguments: [{ candidateId: first.id }] }] : []
}
