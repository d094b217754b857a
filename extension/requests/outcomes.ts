import { t } from '../../core/base/messages.ts'
import { type Activity, describeActivity, readActivity } from '../../core/library/activity/activity.ts'
import type { Context } from '../commands/context.ts'
import { showInfo, showWarning } from '../dialogs/notifications.ts'

const REPORTED_UP_TO = 'requests.toldUpTo'
const WITH_CANDIDATE: Activity['outcome'][] = ['drafted', 'evidence-added', 'promotion-proposed']

/** Reports the outcome of each request to DSH, including requests that ended while the editor was closed. */
export function followOutcomes(context: Context): void {
  const { globalState } = context.extension
  let reportedUpTo = globalState.get(REPORTED_UP_TO, new Date().toISOString())
  void globalState.update(REPORTED_UP_TO, reportedUpTo)
  const reportNewOutcomes = (): void => {
    const outcomes = readActivity(context.desk).filter(({ requestId, at }) => requestId !== undefined && at > reportedUpTo)
    if (outcomes.length === 0) return
    reportedUpTo = outcomes.at(-1)!.at
    void globalState.update(REPORTED_UP_TO, reportedUpTo)
    // Learn from Past Sessions reports on its requests together.
    outcomes.filter(({ inBatch }) => !inBatch).forEach(reportOutcome)
  }
  // A request's outcome is logged before its file is removed, so the outcome is readable when this event fires.
  context.own(context.model.onDidChangeState((areas) => areas.includes('requests') && context.guard(reportNewOutcomes)))
}

function reportOutcome(line: Activity): void {
  const { outcome, candidateId, skills = [] } = line
  const message = [skills.length > 0 && `${skills.join(', ')}:`, describeActivity(line)].filter(Boolean).join(' ')
  if (candidateId !== undefined && WITH_CANDIDATE.includes(outcome))
    return showInfo(message, { title: t('Open Candidate'), command: 'skillDesk.diff', arguments: [{ candidateId }] })
  const show = outcome === 'draft-failed' ? showWarning : showInfo
  show(message, { title: t('Show Activity Log'), command: 'skillDesk.showActivity' })
}
