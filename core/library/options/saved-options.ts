import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { transact } from '../../store/journal/transaction.ts'
import { readState, writeState } from '../../store/state-file.ts'
import { type ResolvedOptions, resolveOptions } from './options.ts'

const Layer = z.record(z.string(), z.unknown())
type Layer = z.infer<typeof Layer>

/** `editor` holds VS Code's user settings. `row` holds the options from the plugin's row in DSH's config, as of the last run. */
const SavedOptions = z.strictObject({ editor: Layer, row: Layer })
type SavedOptions = z.infer<typeof SavedOptions>

/** The options in force: the editor's settings, then the plugin's row, then the defaults. The plugin passes its own row. */
export function readOptions(desk: Desk, row?: Layer): ResolvedOptions {
  const saved = readSaved(desk)
  return resolveOptions(saved.editor, row ?? saved.row)
}

/** Replaces one layer. The plugin saves its row so that the editor and the CLI can show the options in force. */
export async function saveOptions(desk: Desk, layer: keyof SavedOptions, values: Layer): Promise<void> {
  if (isDeepStrictEqual(readSaved(desk)[layer], values)) return
  await transact(desk, () => writeState(desk, statePath(desk, 'options.json'), { ...readSaved(desk), [layer]: values }))
}

function readSaved(desk: Desk): SavedOptions {
  return readState(desk, statePath(desk, 'options.json'), SavedOptions) ?? { editor: {}, row: {} }
}
