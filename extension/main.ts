import * as vscode from 'vscode'
import { t, useTranslations } from '../core/base/messages.ts'
import { messageOf } from '../core/base/refusal.ts'
import { showWarning } from './dialogs/notifications.ts'
import { inOwnTurn } from './editor/own-turn.ts'
import type { Activated } from './features.ts'

export async function activate(extension: vscode.ExtensionContext): Promise<Activated> {
  try {
    if (vscode.l10n.bundle) useTranslations({ contents: vscode.l10n.bundle })
    // The code loads in two steps, first the scan with its YAML parser, so that other extensions can run in between.
    await inOwnTurn(() => import('../core/library/skills/scan.ts'))
    const { start } = await inOwnTurn(() => import('./features.ts'))
    return start(extension)
  } catch (error) {
    // VS Code itself only logs a failure to activate.
    showWarning(t('Skill Desk could not start: {0}', messageOf(error)))
    throw error
  }
}
