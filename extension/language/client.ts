import * as vscode from 'vscode'
import { LanguageClient, type Middleware, TransportKind } from 'vscode-languageclient/node'
import { messageOf } from '../../core/base/refusal.ts'
import { isOnShelf, locationOf } from '../../core/features/checks/index.ts'
import { nameEntryAt } from '../../core/text/front-matter/edit-front-matter.ts'
import { readSkillSource } from '../../core/text/front-matter/skill-source.ts'
import { DIAGNOSTIC_SOURCE, type ServerOptions } from '../../language-server/lsp/protocol.ts'
import type { Context } from '../commands/context.ts'
import { showWarning } from '../dialogs/notifications.ts'
import { pathOf } from '../editor/path-of.ts'
import { allTabs, isSameUri, urisOf } from '../editor/tabs.ts'
import { ignoredChecks } from './ignored-checks.ts'
import { renameAndFollow } from './rename-skill.ts'

/**
 * No language id is given, because a SKILL.md is `skill` in some editors and `markdown` in others. The server reports nothing on
 * files that are not skills, but it needs the unsaved text of a skill's other files to rename a resource in them.
 */
const DOCUMENTS = [
  { scheme: 'file', pattern: '**/*.{[mM][dD],markdown,mdx}' },
  { scheme: 'file', pattern: '**/skills/**/*.txt' },
]

export async function startClient(context: Context): Promise<LanguageClient> {
  const server = { module: context.extension.asAbsolutePath('dist/language-server.cjs'), transport: TransportKind.stdio }
  const client = new LanguageClient('skillDesk.server', 'Skill Desk', server, {
    documentSelector: DOCUMENTS,
    diagnosticCollectionName: DIAGNOSTIC_SOURCE,
    outputChannel: context.log,
    synchronize: { configurationSection: 'skillDesk.checks' },
    middleware: { provideRenameEdits: renameOrSayWhyNot(context), provideCompletionItem: withoutBuiltInCompletions(context) },
    initializationOptions: (): ServerOptions => ({
      dshHome: context.desk.dshHome,
      agentsHome: context.desk.agentsHome,
      ignore: ignoredChecks(),
      translations: vscode.l10n.bundle,
      hasClientCommands: true,
    }),
  })
  await client.start()
  context.own(followTabs(client))
  return client
}

/** A refused rename returns an empty edit. After an error, VS Code would let its Markdown extension do the rename. */
function renameOrSayWhyNot(context: Context): Middleware['provideRenameEdits'] {
  return async (document, position, newName, token, next) => {
    const location = locationOf(context.desk, pathOf(document.uri))
    const isOnName = nameEntryAt(readSkillSource(document.getText()), document.offsetAt(position))
    // The server could rename the skill as well, but only the editor can save its tabs and move them along.
    if (location && isOnShelf(location) && isOnName) {
      await context.guard(() => renameAndFollow(context, location.path, newName.trim()))
      return new vscode.WorkspaceEdit()
    }
    try {
      return await next(document, position, newName, token)
    } catch (error) {
      if (!token.isCancellationRequested) showWarning(messageOf(error))
      return new vscode.WorkspaceEdit()
    }
  }
}

/** Leaves link completion to VS Code's Markdown extension, except in a candidate, whose inherited files it does not know. */
function withoutBuiltInCompletions({ desk }: Context): Middleware['provideCompletionItem'] {
  return (document, position, completion, token, next) => {
    const isInLink = /\]\([^\s(){}$]*$/.test(document.lineAt(position).text.slice(0, position.character))
    const hasBuiltIn =
      document.languageId === 'markdown' &&
      vscode.extensions.getExtension('vscode.markdown-language-features')?.isActive &&
      vscode.workspace.getConfiguration('markdown', document).get('suggest.paths.enabled')
    const usesBuiltIn = isInLink && hasBuiltIn && locationOf(desk, pathOf(document.uri))?.candidateId === undefined
    return usesBuiltIn ? [] : next(document, position, completion, token)
  }
}

/**
 * If an extension has asked for a document, VS Code keeps it open for minutes after its tab closes, but stops reloading it. The
 * server would keep checking the stale text, so this tells the server that the document is closed.
 */
function followTabs(client: LanguageClient): vscode.Disposable {
  const hidden = new WeakSet<vscode.TextDocument>()
  return vscode.window.tabGroups.onDidChangeTabs(({ opened, closed, changed }) => {
    const affected = [...opened, ...closed, ...changed].flatMap(urisOf)
    const inTabs = allTabs().flatMap(urisOf)
    for (const document of client.isRunning() ? vscode.workspace.textDocuments : []) {
      const isThis = (uri: vscode.Uri): boolean => isSameUri(uri, document.uri)
      const isShown = inTabs.some(isThis)
      if (!affected.some(isThis) || isShown !== hidden.has(document)) continue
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
