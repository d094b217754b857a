import { t } from '../../core/base/messages.ts'
import { describeUpdates } from '../../core/features/transfer/index.ts'
import type { Context } from '../commands/context.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { withProgress } from '../dialogs/progress.ts'
import { reviewButtons, showResult } from './progress.ts'

export async function checkForUpdates(context: Context): Promise<void> {
  const results = await withProgress(t('Checking for updates'), (options) => context.worker.run('update', undefined, options))
  if (results.length === 0) {
    const message = t('No skill has an upstream. Skills that you import, or install with "npx skills", have one.')
    return showInfo(message, { title: t('Import Skills…'), command: 'skillDesk.import' })
  }
  await context.model.refresh('pending')
  const waiting = results.flatMap((result) => (result.outcome === 'filed' || result.outcome === 'waiting' ? result : []))
  const problems = describeUpdates(
    results.filter(({ outcome }) => ['failed', 'skipped', 'withdrawn', 'removed', 'pinned'].includes(outcome)),
  )
  const [first, second] = waiting
  const nothingNew = problems.length > 0 ? t('No update was filed.') : t('There are no new updates.')
  const summary = second
    ? t('{0} updates are waiting for review.', waiting.length)
    : first
      ? t('An update to {0} is waiting for review.', first.name)
      : nothingNew
  showResult(context, summary, problems, ...reviewButtons(first))
}
