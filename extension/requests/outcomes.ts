import { t } from '../../core/base/messages.ts'
import { type Activity, describeActivity, readActivity } from '../../core/library/activity/activity.ts'
import type { Context } from '../commands/context.ts'
import { showInfo, showWarning } from '../dialogs/notifications.ts'

const TOLD_UP_TO = 'requests.toldUpTo'
const WITH_CANDIDATE: Activity['outcome'][] = ['drafted', 'evidence-added', 'promotion-proposed']

/** Says what came of each request to DSH, also of one that ended while the editor was closed. */
export function followOutcomes(context: Context): void {
  const { globalState } = context.extension
  let toldUpTo = globalState.get(TOLD_UP_TO, new Date().toISOString())
  void globalState.update(TOLD_UP_TO, toldUpTo)
  const tellNews = (): void => {
    const news = readActivity(context.desk).filter(({ requestId, at }) => requestId !== undefined && at > toldUpTo)
    if (news.length === 0) return
    toldUpTo = news.at(-1)!.at
    void globalState.update(TOLD_UP_TO, toldUpTo)
    news.forEach(tell)
  }
  // A request's outcome is logged before its file goes.
  context.own(context.model.onDidChangeState((areas) => areas.includes('requests') && context.guard(tellNews)))
}

function tell(line: Activity): void {
  const { outcome, candidateId, skills = [] } = line
  const message = [skills.length > 0 && `${skills.join(', ')}:`, describeActivity(line)].filter(Boolean).join(' ')
  if (candidateId !== undefined && WITH_CANDIDATE.includes(outcome))
    return showInfo(message, { title: t('Open Candidate'), command: 'skillDesk.diff', arguments: [{ candidateId }] })
  const show = outcome === 'draft-failed' ? showWarning : showInfo
  show(message, { title: t('Show Activity Log'), command: 'skillDesk.showActivity' })
}
