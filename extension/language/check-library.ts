import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { CHECK_LIBRARY_COMMAND, type LibrarySummary } from '../../language-server/lsp/protocol.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { withProgress } from '../dialogs/progress.ts'
import type { LanguageServer } from './language-server.ts'

export async function checkLibrary(server: LanguageServer): Promise<LibrarySummary> {
  const summary = await withProgress(t('Checking the library'), async ({ signal }) => {
    const cancel = new vscode.CancellationTokenSource()
    signal.addEventListener('abort', () => cancel.cancel())
    const client = await server.client()
    return client
      .sendRequest<LibrarySummary>('workspace/executeCommand', { command: CHECK_LIBRARY_COMMAND }, cancel.token)
      .finally(() => signal.throwIfAborted())
  })
  const { skills, broken, withWarnings, unchecked } = summary
  if (skills === 0) {
    showInfo(t('There are no skills to check yet.'))
  } else if (broken + withWarnings + unchecked === 0) {
    showInfo(t('Skills checked: {0}. DSH loads them all, and none has a warning.', skills))
  } else {
    const counts = t(
      'Skills checked: {0}. Dropped by DSH: {1}. Loaded with warnings: {2}.',
      skills - unchecked,
      broken,
      withWarnings,
    )
    showInfo(unchecked > 0 ? `${counts} ${t('Too large to check: {0}.', unchecked)}` : counts)
    await vscode.commands.executeCommand('workbench.panel.markers.view.focus')
  }
  return summary
}
