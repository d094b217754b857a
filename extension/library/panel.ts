import * as vscode from 'vscode'
import type { Context } from '../commands/context.ts'
import { LibraryPageController } from './page-controller.ts'
import { libraryPage } from './page.ts'
import { FromPage } from './protocol.ts'

/** Loads the Library's page into a panel, and links it to the model for as long as the panel is open. */
export function showLibraryIn(context: Context, panel: vscode.WebviewPanel): void {
  const { webview } = panel
  const fileOf = (path: string): vscode.Uri => vscode.Uri.joinPath(context.extension.extensionUri, path)
  let link: LibraryPageController | undefined

  webview.onDidReceiveMessage((data: unknown) => {
    const message = FromPage.safeParse(data)
    if (!message.success) return context.log.warn('The Library sent a message that is not in its protocol.')
    if (message.data.type !== 'ready') return link?.receive(message.data)
    // The page also starts afresh when it is dragged to another window.
    link?.dispose()
    link = new LibraryPageController(context, panel)
  })
  panel.onDidDispose(() => link?.dispose())

  panel.iconPath = fileOf('media/icon.png')
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [fileOf('media'), fileOf('dist')] }
  webview.html = libraryPage({
    cspSource: webview.cspSource,
    urlOf: (path) => webview.asWebviewUri(fileOf(path)).toString(),
    language: vscode.env.language,
    translations: vscode.l10n.bundle,
  })
}
