import type * as vscode from 'vscode'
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
import { registerShelves } from './shelves/register.ts'
import { registerToolSkills } from './tool-skills/register.ts'
import { registerTransfer } from './transfer/register.ts'
import { registerTree } from './tree/register.ts'
import { registerUpkeep } from './upkeep/register.ts'
import type { Tree } from './tree/tree.ts'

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
export function start(extension: vscode.ExtensionContext): Activated {
  const context = new Context(extension)
  for (const register of FEATURES) void context.guard(() => register(context))
  return { context, tree: registerTree(context) }
}
