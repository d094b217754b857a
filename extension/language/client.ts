import * as vscode from 'vscode'
import { LanguageClient, type Middleware, TransportKind } from 'vscode-languageclient/node'
import { isOnShelf, placeOf } from '../../core/checks/place.ts'
import { DIAGNOSTIC_SOURCE, type ServerOptions } from '../../core/checks/protocol.ts'
import { nameEntryAt } from '../../core/format/edit-front-matter.ts'
import { readSkillSource } from '../../core/format/skill-source.ts'
import type { Context } from '../shell/context.ts'
import { pathOf } from '../shell/path-of.ts'
import { ignoredChecks } from './ignored-checks.ts'
import { renameAndFollow } from './rename-skill.ts'

/**
 * No language is named, since a SKILL.md is `skill` in some editors and `markdown` in others. The server is silent on what is
 * no skill, but it needs the unsaved text of a skill's other files to rename a resource in them.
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
    middleware: { provideRenameEdits: renameThroughTheJournal(context) },
    initializationOptions: (): ServerOptions => ({
      dshHome: context.desk.dshHome,
      agentsHome: context.desk.agentsHome,
      ignore: ignoredChecks(),
      translations: vscode.l10n.bundle,
      hasClientCommands: true,
    }),
  })
  await client.start()
  return client
}

/** The server could rename the skill as well, but only the editor can save its tabs and move them along. */
function renameThroughTheJournal(context: Context): Middleware['provideRenameEdits'] {
  return async (document, position, newName, token, next) => {
    const place = placeOf(context.desk, pathOf(document.uri))
    const isOnName = nameEntryAt(readSkillSource(document.getText()), document.offsetAt(position))
    if (!place || !isOnShelf(place) || !isOnName) return next(document, position, newName, token)
    await renameAndFollow(context, place.path, newName.trim())
    return new vscode.WorkspaceEdit()
  }
}
