import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { type AcceptPlan, markShown, rebaseCandidate } from '../../core/features/review/index.ts'
import { type Candidate, candidateFile, requirePending, retiresSources } from '../../core/library/candidate.ts'
import type { Destination } from '../../core/library/changes/placement.ts'
import { readSkillFile } from '../../core/library/skills/skill.ts'
import { unlessMissing } from '../../core/store/files.ts'
import type { Context } from '../commands/context.ts'
import { kindLabel } from '../dialogs/labels.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { documentUri } from '../editor/documents.ts'
import { closeTabs, isSameUri } from '../editor/tabs.ts'
import { planOnScreen, saveEdits, staleDocuments } from './on-screen.ts'

export interface ShowOptions {
  /** Compare with the skill on this shelf instead of the default shelf. */
  destination?: Destination | undefined
  preserveFocus?: boolean
  /** Show no notification, because the caller explains why the candidate is shown. */
  quiet?: boolean
}

/** Opens the diff of a pending candidate: the current skill on the left, the candidate's editable file on the right. */
export async function showCandidate(context: Context, candidate: Candidate, options: ShowOptions = {}): Promise<void> {
  const { destination, preserveFocus = false, quiet = false } = options
  const { desk } = context
  let plan = planOnScreen(context, candidate, destination)
  if (plan.skills.some(({ merge, target, today }) => merge !== 'unchanged' && target && today)) {
    await saveEdits(context, candidate)
    const merged = await rebaseCandidate(desk, candidate.id)
    plan = planOnScreen(context, requirePending(desk, candidate.id), destination)
    if (merged && !quiet && plan.skills.every(({ merge }) => merge !== 'conflict'))
      showInfo(t('{0} was edited since this was drafted. The right side now has both changes.', candidate.name))
  }
  markShown(desk, plan)
  await openDiff(plan, preserveFocus)
  for (const document of staleDocuments(context, candidate)) await reload(document)
}

/** A rejected or superseded candidate, read-only. */
export async function showSettled({ desk }: Context, candidate: Candidate): Promise<void> {
  const file = candidateFile(desk, candidate, candidate.proposals[0]!)
  const as = candidate.settled?.as
  const state = as === 'accepted' ? t('accepted') : as === 'rejected' ? t('rejected') : t('earlier revision')
  const uri = documentUri(as === 'accepted' ? 'today' : 'rejected', `${candidate.name} (${state}).md`, {
    candidateId: candidate.id,
    file,
  })
  await vscode.window.showTextDocument(uri, { preview: true })
}

export function defineReviewDocuments(context: Context): void {
  const render = ({ file }: { file: string }): string =>
    file
      ? (unlessMissing(() => readSkillFile(file))
          ?.toString()
          .replace(/^\uFEFF/, '') ?? '')
      : ''
  const today = context.documents.define('today', render)
  context.documents.define('rejected', render)
  context.own(context.model.onDidChange((field) => (field === 'library' || field === 'sessions') && today.refresh()))
}

async function openDiff({ candidate, skills, sources }: AcceptPlan, preserveFocus: boolean): Promise<void> {
  const today = (name: string, file = ''): vscode.Uri => documentUri('today', `${name}.md`, { candidateId: candidate.id, file })
  const title = `${candidate.name} (${kindLabel(candidate.kind)})`
  const retired = retiresSources(candidate.kind) ? sources.flatMap(({ skill }) => skill ?? []) : []
  const [only] = skills
  if (only && skills.length === 1 && !retiresSources(candidate.kind)) {
    const { markerLine: line = 0 } = only
    const selection = new vscode.Range(line, 0, line, 0)
    const options: vscode.TextDocumentShowOptions = { preview: true, preserveFocus, selection }
    const [left, right] = [today(only.name, only.today?.path), vscode.Uri.file(only.file)]
    await vscode.commands.executeCommand('vscode.diff', left, right, title, options)
    // Close any diff of this candidate against another shelf's skill, because it would mislead.
    await closeTabs(
      ({ input }) =>
        input instanceof vscode.TabInputTextDiff && isSameUri(input.modified, right) && !isSameUri(input.original, left),
    )
    return
  }
  // Both sides get a URI with the same path. A tab lists only files with two sides, and labels differing paths as a rename.
  const written = skills.map(({ name, file, today: old }) => {
    const uri = vscode.Uri.file(file)
    return [uri, today(name, old?.path).with({ path: uri.path }), uri]
  })
  const removed = retired
    .filter(({ path }) => !skills.some((skill) => skill.today?.path === path))
    .map(({ name, path }) => [vscode.Uri.file(path), today(name, path), undefined])
  await vscode.commands.executeCommand('vscode.changes', title, [...written, ...removed])
}

/** VS Code notices a write outside the workspace late or never, so the document is reloaded explicitly. */
async function reload(document: vscode.TextDocument): Promise<void> {
  if (vscode.window.activeTextEditor?.document === document) await vscode.commands.executeCommand('workbench.action.files.revert')
}
