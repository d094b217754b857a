import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Context } from '../commands/context.ts'

const VIEW_TYPE = 'skillDesk.library'

export function registerLibrary(context: Context): void {
  let current: vscode.WebviewPanel | undefined

  const adopt = async (panel: vscode.WebviewPanel): Promise<void> => {
    current = panel
    panel.onDidDispose(() => {
      if (current === panel) current = undefined
    })
    const { showLibraryIn } = await import('./panel.ts')
    showLibraryIn(context, panel)
  }

  // Most actions open an editor over the Library, so the page must keep its state while hidden.
  const options = { retainContextWhenHidden: true }
  context.command('openLibrary', () =>
    current
      ? current.reveal()
      : adopt(vscode.window.createWebviewPanel(VIEW_TYPE, t('Library'), vscode.ViewColumn.Active, options)),
  )
  context.own(vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: adopt }))
}
