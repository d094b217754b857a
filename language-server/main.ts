import { createConnection, TextDocuments, TextDocumentSyncKind, CodeActionKind } from 'vscode-languageserver/node'
import { TextDocument } from 'vscode-languageserver-textdocument'
import { serveCodeActions } from './features/code-actions.ts'
import { COMPLETION_TRIGGERS, serveCompletion } from './features/completion.ts'
import { serveDiagnostics } from './features/diagnostics.ts'
import { serveHover } from './features/hover.ts'
import { serveLinks } from './features/links.ts'
import { serveOutline } from './features/outline.ts'
import { serveReferences } from './features/references.ts'
import { serveRename } from './features/rename.ts'
import { CHECK_LIBRARY_COMMAND } from './lsp/protocol.ts'
import { readSettings } from './workspace/settings.ts'
import { Workspace } from './workspace/workspace.ts'

const FEATURES = [
  serveDiagnostics,
  serveCodeActions,
  serveCompletion,
  serveHover,
  serveLinks,
  serveOutline,
  serveReferences,
  serveRename,
]

function serve(): void {
  const connection = createConnection()
  connection.onInitialize((params) => {
    const documents = new TextDocuments(TextDocument)
    const workspace = new Workspace(connection, documents, readSettings(params))
    for (const feature of FEATURES) feature(workspace)
    documents.listen(connection)
    return {
      serverInfo: { name: 'skill-desk' },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.SourceFixAll] },
        completionProvider: { triggerCharacters: COMPLETION_TRIGGERS },
        hoverProvider: true,
        documentLinkProvider: {},
        definitionProvider: true,
        referencesProvider: true,
        documentSymbolProvider: { label: 'Skill Desk' },
        renameProvider: { prepareProvider: true },
        executeCommandProvider: { commands: [CHECK_LIBRARY_COMMAND] },
        workspace: {
          workspaceFolders: { supported: true, changeNotifications: true },
          fileOperations: { willRename: { filters: [{ scheme: 'file', pattern: { glob: '**' } }] } },
        },
      },
    }
  })
  connection.listen()
}

if (process.argv.includes('--stdio')) {
  serve()
} else {
  console.error('Usage: skill-desk-lsp --stdio\nA language server for SKILL.md files. Your editor starts it.')
  process.exitCode = process.argv.includes('--help') ? 0 : 2
}
