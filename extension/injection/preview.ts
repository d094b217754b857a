import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Context } from '../commands/context.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { chooseFolder, workspaceFolders } from '../editor/workspace.ts'
import { injectionOf } from './state.ts'

type Params = { cwd: string; prompt: string }

/** Preview What the Model Sees, as a read-only document that follows every change. */
export function registerPreview(context: Context): void {
  const preview = context.documents.define<Params>('preview', ({ cwd, prompt }) =>
    context.worker.run('preview', { cwd: cwd || undefined, prompt: prompt || undefined }),
  )

  async function open(prompt: string): Promise<void> {
    const cwd = workspaceFolders().length > 0 ? await chooseFolder() : ''
    // The .md extension makes long lines wrap.
    const uri = preview.uri(`${t('What the Model Sees')}.md`, { cwd, prompt })
    preview.refresh()
    // The first preview of a large library is slow, because it builds the search index.
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: t('Preview What the Model Sees') }, () =>
      vscode.window.showTextDocument(uri),
    )
  }

  context.command('previewModelView', () => open(''))
  context.command('previewForPrompt', async () =>
    open(
      await orCancel(
        vscode.window.showInputBox({ prompt: t('Type a request, to see which skills the model would be shown for it.') }),
      ),
    ),
  )
  context.own(
    injectionOf(context).onDidChange(() => preview.refresh()),
    context.model.onDidChange((field) => (field === 'library' || field === 'options') && preview.refresh()),
  )
}
