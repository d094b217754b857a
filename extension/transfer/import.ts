import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { otherAgentsFolders } from '../../core/features/transfer/index.ts'
import type { Context } from '../commands/context.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { pathOf } from '../editor/path-of.ts'
import { workspaceFolders } from '../editor/workspace.ts'
import { showResult, withTransferProgress } from './progress.ts'

async function chooseSource(): Promise<string> {
  const items: (vscode.QuickPickItem & { source: string | vscode.OpenDialogOptions })[] = [
    ...otherAgentsFolders(workspaceFolders()).map((folder) => ({
      label: `$(hubot) ${plainLabel(folder)}`,
      description: t('another agent’s skills'),
      source: folder,
    })),
    { label: `$(folder) ${t('Folder…')}`, source: { canSelectFolders: true, canSelectFiles: false } },
    { label: `$(file-zip) ${t('Zip or Markdown File…')}`, source: { filters: { [t('Skills')]: ['zip', 'skill', 'md'] } } },
  ]
  const { source } = await orCancel(vscode.window.showQuickPick(items, { placeHolder: t('Import skills from where?') }))
  if (typeof source === 'string') return source
  return pathOf((await orCancel(vscode.window.showOpenDialog({ ...source, openLabel: t('Import') })))[0]!)
}

export async function importSkills(context: Context, clicked: unknown): Promise<void> {
  const source = clicked instanceof vscode.Uri ? pathOf(clicked) : await chooseSource()
  const results = await withTransferProgress(t('Importing skills'), (options) => context.worker.run('import', source, options))
  const filed = results.filter((result) => result.outcome === 'filed')
  const present = results.filter(({ outcome }) => outcome === 'present').length
  const problems = results.flatMap((result) =>
    result.outcome === 'refused'
      ? t('{0} was not imported: {1}', result.path, result.message)
      : result.outcome === 'filed' && result.leftOut.length > 0
        ? t('{0}: these local files were left out: {1}', result.name, result.leftOut.join(', '))
        : [],
  )
  const [first, second] = filed
  const waiting = second
    ? t('{0} skills are waiting for review.', filed.length)
    : first && t('{0} is waiting for review.', first.name)
  const summary = [waiting ?? t('Nothing was imported.'), ...(present > 0 ? [t('Already here: {0}.', present)] : [])]
  const buttons = first ? [{ title: t('Review'), command: 'skillDesk.diff', arguments: [{ candidateId: first.id }] }] : []
  await context.model.refresh('pending')
  showResult(context, summary.join(' '), problems, ...buttons)
}
