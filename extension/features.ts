import type * as vscode from 'vscode'
import { Context } from './commands/context.ts'
import { registerEvidence } from './evidence/register.ts'
import { registerHistory } from './history/register.ts'
import { registerInjection } from './injection/register.ts'
import { registerLanguage } from './language/register.ts'
import { registerLibrary } from './library/register.ts'
import { registerRequests } from './requests/register.ts'
import { registerReview } from './review/register.ts'
import { registerSettings } from './settings/register.ts'
import { registerSetup } from './setup/register.ts'
import { registerShelves } from './shelves/register.ts'
import { registerToolSkills } from './tool-skills/register.ts'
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
  registerSetup,
  registerLibrary,
  registerToolSkills,
  registerEvidence,
  registerLazyCommands,
]

/** What the tests inside the extension host look at. */
export interface Activated {
  context: Context
  tree: Tree
}

/** Registers everything without waiting for the disk. A feature that fails to start is reported, and the others go on. */
export function start(extension: vscode.ExtensionContext): Activated {
  const context = new Context(extension)
  for (const register of FEATURES) void context.guard(() => register(context))
  return { context, tree: registerTree(context) }
}

/** The features that are only a command, and whose code is loaded when it first runs. */
function registerLazyCommands(context: Context): void {
  context.command('search', async (query) =>
    (await import('./search/quick-pick.ts')).showSearch(context, typeof query === 'string' ? query : ''),
  )
  context.command('useSkill', async (...args) => (await import('./recipes/use-skill.ts')).useSkill(context, args))
  context.command('import', async (source) => (await import('./transfer/import.ts')).importSkills(context, source))
  context.command('checkForUpdates', async () => (await import('./transfer/update.ts')).checkForUpdates(context))
  context.command('export', async (...args) => (await import('./transfer/export.ts')).exportSkills(context, args))
}
