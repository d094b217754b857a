import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { describeCost, describeLesson, type Lesson, requestLessons } from '../../core/features/learning/index.ts'
import { describeActivity } from '../../core/library/activity/activity.ts'
import { followRequests } from '../../core/library/activity/follow-requests.ts'
import type { Context } from '../commands/context.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { withProgress } from '../dialogs/progress.ts'
import { showResult } from '../transfer/progress.ts'
import { sayIfWaiting } from './waiting.ts'

/** Shows what the recorded sessions could teach and what that costs. Only the lessons that the person confirms are sent. */
export async function learnFromPastSessions(context: Context): Promise<void> {
  const { sessions, damaged, lessons, more } = await withProgress(t('Reading past sessions'), (progress) =>
    context.worker.run('pastLessons', undefined, progress),
  )
  const problems = damaged.map(({ path, reason }) => t('The damaged log {0} was skipped. {1}', path, reason))
  if (lessons.length === 0)
    return showResult(
      context,
      t('Sessions read: {0}. They hold no recurring task and no correction that is new.', sessions),
      problems,
    )
  if (problems.length > 0) showResult(context, t('Sessions read: {0}.', sessions), problems)
  const chosen = await chooseLessons(lessons, more)
  const requests = await requestLessons(context.desk, chosen)
  if (requests.length === 0) return
  const results = await withProgress(t('Drafting from past sessions'), (progress) =>
    followRequests(context.desk, requests, progress),
  )
  await context.model.refresh('requests', 'plugins', 'pending')
  const drafted = results.filter((result) => result?.outcome === 'drafted').length
  const failed = results.flatMap((result) => (result?.outcome === 'draft-failed' ? describeActivity(result) : []))
  const next =
    drafted > 0
      ? { title: t('Review'), command: 'skillDesk.reviewNext' }
      : { title: t('Show Activity Log'), command: 'skillDesk.showActivity' }
  if (results.some(Boolean)) showResult(context, t('Candidates from past sessions: {0}.', drafted), failed, next)
  if (context.model.requests.some(({ id }) => requests.some((request) => request.id === id))) sayIfWaiting(context)
}

function chooseLessons(lessons: Lesson[], more: number): Promise<Lesson[]> {
  const pick = vscode.window.createQuickPick<vscode.QuickPickItem & { lesson: Lesson }>()
  const chosen = (): Lesson[] => pick.selectedItems.map(({ lesson }) => lesson)
  const showCost = (): string => (pick.title = `${t('Draft these?')} ${describeCost(chosen())}`)
  pick.canSelectMany = pick.ignoreFocusOut = true
  pick.items = lessons.map((lesson) => ({
    label: plainLabel(lesson.request),
    detail: plainLabel(describeLesson(lesson)),
    lesson,
  }))
  pick.selectedItems = pick.items
  pick.placeholder = [t('Nothing is sent until you press Enter.'), more > 0 ? t('A later run offers {0} more.', more) : ''].join(
    ' ',
  )
  showCost()
  return new Promise<Lesson[]>((resolve) => {
    pick.onDidChangeSelection(showCost)
    pick.onDidAccept(() => resolve(chosen()))
    pick.onDidHide(() => resolve([]))
    pick.show()
  }).finally(() => void pick.dispose())
}
