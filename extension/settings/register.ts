import { isDeepStrictEqual } from 'node:util'
import * as vscode from 'vscode'
import { OPTIONS } from '../../core/library/options/options.ts'
import { saveOptions } from '../../core/library/options/saved-options.ts'
import type { Context } from '../commands/context.ts'

const SECTIONS = ['skillDesk.drafting', 'skillDesk.search']
const HAS_SAVED = 'hasSavedOptions'

/** Saves the options from the user settings for the plugin. A running DSH applies them immediately. */
export function registerSettings(context: Context): void {
  const { model } = context
  const { globalState } = context.extension
  let values: Record<string, unknown> | undefined
  const save = (): Promise<unknown> =>
    context.guard(async () => {
      await model.ready
      values = readUserOptions()
      const hasValues = Object.keys(values).length > 0
      // An editor in which nothing was ever set must not wipe what another editor or profile saved.
      if (model.faults.has('format') || !(hasValues || globalState.get(HAS_SAVED))) return
      await saveOptions(context.desk, 'editor', values)
      await globalState.update(HAS_SAVED, hasValues)
    })
  context.own(
    // Compare the values, because `affectsConfiguration` reports changes to the effective value and not to the user's value.
    vscode.workspace.onDidChangeConfiguration(() => isDeepStrictEqual(readUserOptions(), values) || save()),
    model.onDidChangeDesk(save),
    // Save again when deleted, damaged or unreadable state is back in use, so that DSH does not fall back on its defaults.
    model.onDidChange((field) => (field === 'format' || field === 'damaged') && model.format !== undefined && save()),
  )
  void save()
}

/** Reads only `globalValue`. A default would override the plugin's own config in DSH, and a workspace must not set options. */
function readUserOptions(): Record<string, unknown> {
  const entries = SECTIONS.flatMap((section) => {
    const settings = vscode.workspace.getConfiguration(section)
    return Object.entries(OPTIONS).flatMap(([name, { fallback }]) => {
      const setting = settings.inspect(name)
      const value = setting?.globalValue
      // The settings page can empty an object or a list but cannot remove it, so an empty one counts as unset.
      const isEmptied = fallback === undefined && typeof value === 'object' && Object.keys(value ?? {}).length === 0
      return setting?.defaultValue === undefined || value === undefined || isEmptied ? [] : [[name, value] as const]
    })
  })
  return structuredClone(Object.fromEntries(entries))
}
