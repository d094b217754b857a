import { isRecord } from '../core/base/is-record.ts'
import { messageOf } from '../core/base/refusal.ts'
import { effectiveRow } from '../core/features/setup/index.ts'
import { logActivity } from '../core/library/activity/log-activity.ts'
import { resolveOptions } from '../core/library/options/options.ts'
import { saveOptions } from '../core/library/options/saved-options.ts'
import { type Desk, locateDesk } from '../core/store/desk.ts'
import { checkFormat } from '../core/store/format.ts'
import { openDesk } from '../core/store/journal/transaction.ts'
import { maskJson } from '../core/text/secrets/mask-json.ts'
import { catalog } from './catalog/part.ts'
import { isBackground } from './drafting/background.ts'
import { drafting, draftingInBackground } from './drafting/part.ts'
import type { Context } from './dsh-versions/dsh-types.ts'
import { injection } from './injection/part.ts'
import { picker } from './picker/part.ts'
import { whileSwitchedOn } from './runtime/plugins-page.ts'
import { presence } from './runtime/presence.ts'
import { Runtime } from './runtime/runtime.ts'
import { sessionShelf } from './session-shelf/part.ts'
import { slashCommand } from './slash-command.ts'
import { toolSkills } from './tool-skills/part.ts'
import { usage } from './usage/part.ts'
import { web } from './web/part.ts'

export { discoverSkills } from '../core/library/search/discover.ts'
export { searchSkills } from '../core/text/ranking/search.ts'
export { buildIndex } from '../core/text/ranking/skill-index.ts'

export const name = 'skill-desk'

const PARTS = [presence, sessionShelf, usage, injection, catalog, picker, toolSkills, drafting, slashCommand, web]

/** Marks the plugin as active. Two installs are two modules in one process, so a module variable would not work. */
const ACTIVE = Symbol.for('dsh-skill-desk.active')
const processWide = globalThis as { [ACTIVE]?: boolean }

/** Exports no `Config` and no `inject`, because DSH would then refuse to start on a wrong option or a missing service. */
export function apply(ctx: Context, config?: unknown): void {
  let desk = locateDesk()
  try {
    const row = effectiveRow(config, ctx.get('loader')?.entries() ?? [])
    if (row.disabled || processWide[ACTIVE]) return
    ctx.effect(() => {
      processWide[ACTIVE] = true
      return () => void delete processWide[ACTIVE]
    })
    const options = isRecord(row.config) ? row.config : {}
    desk = locateDesk({ dshHome: resolveOptions(options).values.home })
    whileSwitchedOn(
      ctx,
      locateDesk(),
      (on) => start(on, desk, options),
      (error) => reportFailedStart(desk, error),
    )
  } catch (error) {
    reportFailedStart(desk, error)
  }
}

function start(ctx: Context, desk: Desk, row: Record<string, unknown>): void {
  try {
    checkFormat(desk)
    const runtime = new Runtime(ctx, desk, row)
    for (const part of isBackground() ? [draftingInBackground] : PARTS)
      ctx.inject(part.needs, (child) => void runtime.guard(`starting ${part.name}`, () => part.mount(child, runtime)))
    void runtime.guardAsync('opening the state', async () => {
      await openDesk(desk)
      await saveOptions(desk, 'row', maskJson(row))
    })
  } catch (error) {
    reportFailedStart(desk, error)
  }
}

function reportFailedStart(desk: Desk, error: unknown): void {
  try {
    checkFormat(desk)
    logActivity(desk, { outcome: 'fault', detail: `starting: ${messageOf(error)}` })
  } catch {
    // The state folder is unreachable, or belongs to a newer release and must not be changed.
    process.stderr.write(`skill-desk is off: ${messageOf(error)}\n`)
  }
}
