import * as vscode from 'vscode'
import { t, useTranslations } from '../core/messages.ts'
import { messageOf } from '../core/refusal.ts'
import type { Context } from './shell/context.ts'
import { showWarning } from './shell/notify.ts'
import { inOwnTurn } from './shell/own-turn.ts'
import type { Tree } from './tree/tree.ts'

/** What the tests inside the extension host look at. */
export interface Activated {
  context: Context
  tree: Tree
}

export async function activate(extension: vscode.ExtensionContext): Promise<Activated> {
  try {
    if (vscode.l10n.bundle) useTranslations({ contents: vscode.l10n.bundle })
    // In two halves, so that other extensions get their turn in between.
    const { Context } = await inOwnTurn(() => import('./shell/context.ts'))
    const { registerFeatures } = await inOwnTurn(() => import('./features.ts'))
    const context = new Context(extension)
    return { context, tree: registerFeatures(context) }
  } catch (error) {
    // VS Code itself only logs a failure to activate.
    showWarning(t('Skill Desk could not start: {0}', messageOf(error)))
    throw error
  }
}
