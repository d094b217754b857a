import * as vscode from 'vscode'
import type { LanguageClient } from 'vscode-languageclient/node'
import { allTabs, isSameUri, urisOf } from '../shell/tabs.ts'

/**
 * VS Code keeps a document open for minutes after its tab has closed, if an extension once asked for it, and no longer reads
 * its file. The server would go on checking that old text, so it is told that the document is closed.
 */
export function followTabs(client: LanguageClient): vscode.Disposable {
  const hidden = new WeakSet<vscode.TextDocument>()
  return vscode.window.tabGroups.onDidChangeTabs(({ opened, closed, changed }) => {
    const concerned = [...opened, ...closed, ...changed].flatMap(urisOf)
    const inTabs = allTabs().flatMap(urisOf)
    for (const document of client.isRunning() ? vscode.workspace.textDocuments : []) {
      const isThis = (uri: vscode.Uri): boolean => isSameUri(uri, document.uri)
      const isShown = inTabs.some(isThis)
      if (!concerned.some(isThis) || isShown !== hidden.has(document)) continue
      hidden[isShown ? 'delete' : 'add'](document)
      const feature = isShown ? client.getFeature('textDocument/didOpen') : client.getFeature('textDocument/didClose')
      // The client logs a notification that it cannot send.
      feature
        .getProvider(document)
        ?.send(document)
        .catch(() => undefined)
    }
  })
}
