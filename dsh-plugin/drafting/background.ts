// A DSH that exits after its task cannot wait for all drafting, and an interrupted model call is paid for twice. So it starts a
// background DSH with the same profile and no task, which handles the waiting requests and exits.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { modelPatchOf } from '../../core/features/setup/index.ts'
import { type Desk, statePath } from '../../core/store/desk.ts'
import { PRIVATE_FILE, writeAtomically } from '../../core/store/files.ts'
import { publishStatus, readStatuses, withdrawStatus } from '../../core/store/running.ts'
import { dshCommand, launchOptions, type ShortLived, taskRowsOf } from '../dsh-versions/index.ts'

const FLAG = 'SKILL_DESK_BACKGROUND'
const TOPIC = 'background'
/** The background DSH takes no new request after this long. */
export const BACKGROUND_WORK_MS = 15 * 60_000
/** The background DSH exits after this long, even if Skill Desk was switched off meanwhile and never ran in it. */
const LIFETIME_MS = 30 * 60_000

const Status = z.strictObject({ profile: z.string() })

export function isBackground(): boolean {
  return process.env[FLAG] !== undefined
}

export function withdrawBackground(desk: Desk): void {
  withdrawStatus(desk, TOPIC)
}

/**
 * Returns whether it started a background DSH. One per profile is enough: it looks for requests again as it exits. Without a
 * `kind`, this DSH is one that serves pages, so the background DSH is a headless one with its model.
 */
export function startBackground(desk: Desk, kind: ShortLived | undefined, onError: (error: Error) => void): boolean {
  const { profile, patches } = launchOptions()
  if (readStatuses(desk, TOPIC, Status).some((status) => status.profile === profile)) return false
  const writePatch = (name: string, text: string): string => {
    const path = statePath(desk, 'drafting', `${name}.yml`)
    writeAtomically(path, text, { mode: PRIVATE_FILE, durable: false })
    return path
  }
  const switchOff = `!!js "Boolean(globalThis.setTimeout(() => process.exit(), ${LIFETIME_MS}).unref())"`
  const rows = taskRowsOf(kind ?? 'headless').map((id) => `- { id: ${id}, disabled: ${switchOff} }\n`)
  const withoutTask = writePatch(`without-${kind ?? 'headless'}-task`, rows.join(''))
  const withModel = kind ? [] : [writePatch('model', modelPatchOf(desk, profile))]
  const [command, ...args] = [
    ...dshCommand(),
    '--profile',
    kind ? profile : 'headless',
    ...[...withModel, ...patches, withoutTask].flatMap((path) => ['--patch', path]),
  ]
  const preload = `--require ${JSON.stringify(join(import.meta.dirname, 'background-preload.cjs'))}`
  const env = { ...process.env, [FLAG]: '1', NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} ${preload}` }
  const child = spawn(command, args, { env, detached: true, stdio: 'ignore', windowsHide: true }).on('error', onError)
  child.unref()
  // The parent publishes the status, so that no second background DSH starts while this one boots.
  if (child.pid !== undefined) publishStatus(desk, TOPIC, { profile }, child.pid)
  return child.pid !== undefined
}
