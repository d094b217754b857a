import { t } from '../../core/base/messages.ts'
import type { TransferOptions } from '../../core/features/transfer/index.ts'
import type { Context } from '../commands/context.ts'
import { type NotificationButton, showInfo, showWarning, withProgress } from '../dialogs/notifications.ts'

export function withTransferProgress<T>(title: string, work: (options: TransferOptions) => Promise<T>): Promise<T> {
  return withProgress(title, (signal, progress) => {
    let shown = 0
    const onProgress = (done: number, total: number): void => {
      const percent = Math.floor((100 * done) / total)
      if (percent > shown) progress.report({ increment: percent - shown })
      shown = percent
    }
    return work({ signal, onProgress })
  })
}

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
