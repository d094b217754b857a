import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { describeExposure, type SubjectName, type TrialChoices } from '../../core/features/evidence/index.ts'
import type { Context } from '../commands/context.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { withProgress } from '../dialogs/progress.ts'
import { closeTabs, isSameUri, urisOf } from '../editor/tabs.ts'
import { workspaceFolders } from '../editor/workspace.ts'
import type { TrialOrder } from '../worker/evidence-jobs.ts'
import { planDocument, showTrial } from './reports.ts'
import { saveSubject } from './subject.ts'

export async function testAndShow(context: Context, name: SubjectName, kind: 'tasks' | 'triggers'): Promise<void> {
  const { order, title } = await askToRun(context, name, { kind })
  const trial = await withProgress(t('Testing {0}', title), (progress) => context.worker.run('runTrial', order, progress))
  await context.model.refresh('trials')
  await showTrial(context, name, trial.id)
}

export async function tune(context: Context, name: SubjectName): Promise<void> {
  const { order, title } = await askToRun(context, name, { kind: 'tuning' })
  const { summary, improved } = await withProgress(t('Tuning the description of {0}', title), (progress) =>
    context.worker.run('tune', order, progress),
  )
  const open = improved
    ? [{ title: t('Open Candidate'), command: 'skillDesk.diff', arguments: [{ candidateId: improved.candidateId }] }]
    : []
  showInfo(summary, ...open)
}

/** Shows all that the trial would run, and resolves only if the person says yes to it. */
export async function askToRun(
  context: Context,
  name: SubjectName,
  given: TrialChoices,
): Promise<{ order: TrialOrder; title: string }> {
  if (!vscode.workspace.isTrusted)
    throw new Refusal('needs-approval', t('A trial runs the project’s code, so trust the workspace first.'))
  await saveSubject(context, name)
  const choices = { ...given, cwd: workspaceFolders()[0] }
  const plan = await context.worker.run('trialPlan', { name, choices }).catch((error: unknown) => offerCases(error, name))
  const uri = planDocument(plan)
  await vscode.window.showTextDocument(uri, { preview: false })
  // A dialog would keep the person from scrolling through the prompts.
  const start = {
    label: `$(play) ${t('Start')}`,
    description: plan.cost,
    detail: choices.kind === 'tasks' ? describeExposure() : undefined,
  }
  const options = { title: plainLabel(t('Run the trial of {0} that is shown below?', plan.name)), ignoreFocusOut: true }
  const chosen = await vscode.window.showQuickPick([{ label: t('Cancel') }, start], options)
  await closeTabs((tab) => urisOf(tab).some((each) => isSameUri(each, uri)))
  if (chosen !== start) throw new vscode.CancellationError()
  return { title: plan.name, order: { name, choices, digest: plan.digest, packageFolder: context.extension.extensionPath } }
}

function offerCases(error: unknown, name: SubjectName): never {
  if (!(error instanceof Refusal) || error.code !== 'no-cases') throw error
  showInfo(error.message, { title: t('Write Cases'), command: 'skillDesk.writeCases', arguments: [name] })
  throw new vscode.CancellationError()
}
