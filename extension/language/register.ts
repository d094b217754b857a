import * as vscode from 'vscode'
import { IGNORE_CHECK_COMMAND } from '../../language-server/lsp/protocol.ts'
import type { Context } from '../commands/context.ts'
import { checkLibrary } from './check-library.ts'
import { ignoreCheck } from './ignored-checks.ts'
import { LanguageServer } from './language-server.ts'

export function registerLanguage(context: Context): void {
  const server = new LanguageServer(context)
  context.own(
    server,
    vscode.commands.registerCommand(IGNORE_CHECK_COMMAND, (code: string) => context.guard(() => ignoreCheck(code))),
  )
  context.command('checkLibrary', () => checkLibrary(server))
  context.command('newSkill', async (answers) => (await import('./new-skill.ts')).newSkill(context, answers))
  context.command('renameSkill', async (...args) => (await import('./rename-skill.ts')).askAndRename(context, args))
}
