import * as vscode from 'vscode'
import { t, useTranslations } from '../core/messages.ts'
import { messageOf } from '../core/refusal.ts'
import { registerHistory } from './history/register.ts'
import { registerInjection } from './injection/register.ts'
import { registerLanguage } from './language/register.ts'
import { registerLibrary } from './library/register.ts'
import { registerRecipes } from './recipes/register.ts'
import { registerRequests } from './requests/register.ts'
import { registerReview } from './review/register.ts'
import { registerSearch } from './search/register.ts'
import { registerSettings } from './settings/register.ts'
import { registerSetup } from './setup/register.ts'
import { Context } from './shell/context.ts'
import { showWarning } from './shell/notify.ts'
import { registerShelves } from './shelves/register.ts'
import { registerToolSkills } from './tool-skills/register.ts'
import { registerTransfer } from './transfer/register.ts'
import { registerTree } from './tree/register.ts'
import type { Tree } from './tree/tree.ts'
import { registerUpkeep } from './upkeep/register.ts'

const FEATURES = [
  registerReview,
  registerHistory,
  registerShelves,
  registerRequests,
  registerUpkeep,
  registerSettings,
  registerInjection,
  registerLanguage,
  registerSearch,
  registerSetup,
  registerLibrary,
  registerToolSkills,
  registerRecipes,
  registerTransfer,
]

/** What the tests inside the extension host look at. */
export interface Activated {
  context: Context
  tree: Tree
}

/** Registers everything without waiting for the disk. A feature that fails to start is reported, and the others go on. */
export function activate(extension: vscode.ExtensionContext): Activated {
  try {
    if (vscode.l10n.bundle) useTranslations({ contents: vscode.l10n.bundle })
    const context = new Context(extension)
    for (const register of FEATURES) void context.guard(() => register(context))
    return { context, tree: registerTree(context) }
  } catch (error) {
    // VS Code itself only logs a failure to activate.
    showWarning(t('Skill Desk could not start: {0}', messageOf(error)))
    throw error
  }
}
