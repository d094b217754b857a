import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { markShown, readShown } from '../../core/features/review/index.ts'
import { candidateHasCode } from '../../core/features/tool-skills/index.ts'
import { findCandidate, RULES_SKILL } from '../../core/library/candidate.ts'
import { candidateIdOf } from '../../core/library/skills/locate.ts'
import { canKeepForSession } from '../commands/actions.ts'
import type { Context } from '../commands/context.ts'
import { ago, joinFacts } from '../dialogs/labels.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { DOCUMENT_SCHEME, paramsOf } from '../editor/documents.ts'
import { pathOf } from '../editor/path-of.ts'
import { isPrivateFirst, PRIVATE_FIRST_SETTING } from './private-first.ts'

export function registerLenses(context: Context): void {
  const changed = new vscode.EventEmitter<void>()
  const provideCodeLenses = async ({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> => {
    const { desk, model } = context
    const candidateId = candidateIdOf(desk, pathOf(uri))
    if (candidateId === undefined) return []
    await model.ready
    const candidate = model.pending.find(({ id }) => id === candidateId)
    if (!candidate) return []
    // The file may have been opened without the diff.
    if (!readShown(desk, candidateId)) markShown(desk, { candidate, skills: [], sources: [] })
    const subject = { candidateId, byLens: true }
    const lens = (name: string, title: string): vscode.CodeLens =>
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: `skillDesk.${name}`, arguments: [subject] })
    const isForProject = candidate.shelf === 'project'
    const otherShelf = isForProject
      ? lens('acceptForUser', t('Accept for User Shelf'))
      : lens('acceptForProject', t('Accept for Project'))
    const main = [
      lens('accept', isForProject ? t('Accept for Project') : t('Accept')),
      ...(candidate.name === RULES_SKILL && candidate.kind === 'new' ? [lens('acceptAndInject', t('Accept and Inject'))] : []),
      ...(canKeepForSession(candidate) ? [lens('keepForSession', t('Keep for Session'))] : []),
    ]
    if (isPrivateFirst(candidate)) main.reverse()
    const acceptLenses = candidateHasCode(desk, candidate)
      ? [lens('inspectTool', t('Inspect Code')), lens('approveTool', t('Approve Code…'))]
      : [...main, otherShelf]
    return [...acceptLenses, lens('reject', t('Reject')), lens('diff', t('Diff'))]
  }
  context.own(
    changed,
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file', pattern: '**/SKILL.md' },
      { provideCodeLenses, onDidChangeCodeLenses: changed.event },
    ),
    vscode.languages.registerCodeLensProvider(
      { scheme: DOCUMENT_SCHEME },
      { provideCodeLenses: ({ uri }) => lensesOnSettled(context, uri), onDidChangeCodeLenses: changed.event },
    ),
    context.model.onDidChange((field) => field === 'pending' && changed.fire()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(PRIVATE_FIRST_SETTING) && changed.fire()),
  )
}

/** Labels a rejected or superseded candidate, which would otherwise look like any skill. */
function lensesOnSettled({ desk }: Context, uri: vscode.Uri): vscode.CodeLens[] {
  const { candidateId = '' } = paramsOf(uri)
  const settled = uri.authority === 'rejected' ? findCandidate(desk, candidateId)?.settled : undefined
  if (!settled) return []
  const what = settled.as === 'rejected' ? t('Rejected') : t('Replaced by a newer candidate')
  return [
    { title: plainLabel(joinFacts(what, ago(settled.at), settled.reason)), command: '' },
    { title: t('Restore to Pending'), command: 'skillDesk.restoreCandidate', arguments: [{ candidateId }] },
  ].map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command))
}
