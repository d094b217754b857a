import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { rejectCandidate, restoreCandidate } from '../../core/features/review/index.ts'
import { type Candidate, requirePending } from '../../core/library/candidate.ts'
import { changeEach, namesOf, offerUndo } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { ago, joinFacts, kindLabel } from '../dialogs/labels.ts'
import { orCancel, showInfo } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { pickWithButtons } from '../dialogs/quick-picks.ts'
import { closeTabs } from '../editor/tabs.ts'
import { saveEdits } from './on-screen.ts'
import { candidateIdIn, settleAndAdvance } from './queue.ts'
import { showCandidate } from './show.ts'

export async function rejectAll(context: Context, candidates: Candidate[], reason?: string): Promise<void> {
  const entries = await settleAndAdvance(context, candidates, () =>
    changeEach(candidates, async (candidate) => {
      await saveEdits(context, candidate)
      return rejectCandidate(context.desk, candidate.id, reason)
    }),
  )
  offerUndo(t('Rejected {0}.', namesOf(entries)), entries)
}

export async function rejectWithReason(context: Context, candidates: Candidate[]): Promise<void> {
  const prompt = t('The drafting model is told your reason, so that it does better next time.')
  await rejectAll(context, candidates, await orCancel(vscode.window.showInputBox({ title: t('Reject with a Reason'), prompt })))
}

export async function restore(context: Context, { id }: Candidate): Promise<void> {
  await restoreCandidate(context.desk, id)
  await closeTabs((tab) => candidateIdIn(context, tab) === id)
  await context.model.refresh('pending')
  await showCandidate(context, requirePending(context.desk, id))
}

/** Lists the rejected and superseded candidates. */
export async function showRejected(context: Context): Promise<void> {
  const items = (await context.worker.run('unacceptedCandidates', undefined))
    .map(({ id, name, kind, settled, evidence }) => ({
      label: plainLabel(name),
      description: joinFacts(
        kindLabel(kind),
        settled.as === 'rejected' ? t('rejected') : t('replaced by a newer candidate'),
        ago(settled.at),
      ),
      detail: plainLabel(settled.reason ?? evidence[0]?.task ?? ''),
      at: settled.at,
      candidateId: id,
    }))
    .sort((a, b) => b.at.localeCompare(a.at))
  if (items.length === 0) return showInfo(t('No candidate has been rejected.'))
  const buttons = [
    { iconPath: new vscode.ThemeIcon('discard'), tooltip: t('Restore to Pending'), command: 'restoreCandidate' },
    { iconPath: new vscode.ThemeIcon('trash'), tooltip: t('Purge'), command: 'purge' },
  ]
  const { item, button } = await pickWithButtons(
    items.map((each) => ({ ...each, buttons })),
    t('Choose a rejected candidate to read it'),
  )
  await vscode.commands.executeCommand(`skillDesk.${button?.command ?? 'diff'}`, { candidateId: item.candidateId })
}
