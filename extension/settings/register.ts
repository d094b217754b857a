import { isDeepStrictEqual } from 'node:util'
import * as vscode from 'vscode'
import { OPTIONS } from '../../core/library/options/options.ts'
import { saveOptions } from '../../core/library/options/saved-options.ts'
import type { Context } from '../commands/context.ts'

const SECTIONS = ['skillDesk.drafting', 'skillDesk.search']
const HAS_SAVED = 'hasSavedOptions'

/** Hands the plugin the options that the person set in their user settings. A running DSH follows at once. */
export function registerSettings(context: Context): void {
  const {
    model,
    extension: { globalState },
  } = context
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
    // The values are compared, since `affectsConfiguration` speaks only of what is in force, not of who set it.
    vscode.workspace.onDidChangeConfiguration(() => isDeepStrictEqual(readUserOptions(), values) || save()),
    model.onDidChangeDesk(save),
    // The state was deleted, set aside or out of reach, and is in use again. DSH must not fall back on its defaults.
    model.onDidChange((part) => (part === 'format' || part === 'damaged') && model.format !== undefined && save()),
  )
  void save()
}

/** Only `globalValue` is read: a default would override the plugin's row, and a workspace has no say. */
function readUserOptions(): Record<string, unknown> {
  const entries = SECTIONS.flatMap((section) => {
    const settings = vscode.workspace.getConfiguration(section)
    return Object.entries(OPTIONS).flatMap(([name, { fallback }]) => {
      const setting = settings.inspect(name)
      const value = setting?.globalValue
      // The settings page cannot take an object or a list away, only empty it.
      const isEmptied = fallback === undefined && typeof value === 'object' && Object.keys(value ?? {}).length === 0
      return setting?.defaultValue === undefined || value === undefined || isEmptied ? [] : [[name, value] as const]
    })
  })
  return structuredClone(Object.fromEntries(entries))
}
