// A DSH that exits after its task cannot wait for every draft, and a call that it cuts short is paid for twice. It leaves such work to
// a second DSH, started with the same profile and no task, which drafts what is waiting and exits.
import { spawn } from 'node:child_process'
import * as z from 'zod/mini'
import { type Desk, statePath } from '../../core/store/desk.ts'
import { PRIVATE_FILE, writeAtomically } from '../../core/store/files.ts'
import { publishStatus, readStatuses, withdrawStatus } from '../../core/store/running.ts'
import { dshCommand, launchOptions, type ShortLived, taskRowsOf } from '../dsh-versions/index.ts'

const FLAG = 'SKILL_DESK_BACKGROUND'
const TOPIC = 'background'
/** It takes no new request after this long. */
export const BACKGROUND_WORK_MS = 15 * 60_000
/** It ends after this long even if Skill Desk was switched off meanwhile, and so never ran in it. */
const LIFETIME_MS = 30 * 60_000

const Status = z.strictObject({ profile: z.string() })

export function isBackground(): boolean {
  return process.env[FLAG] !== undefined
}

export function withdrawBackground(desk: Desk): void {
  withdrawStatus(desk, TOPIC)
}

/** Starts one, unless this profile has one running, and answers whether it did. That one looks for requests once more after it has withdrawn. */
export function startBackground(desk: Desk, kind: ShortLived, onError: (error: Error) => void): boolean {
  const { profile, patches } = launchOptions()
  if (readStatuses(desk, TOPIC, Status).some((status) => status.profile === profile)) return false
  const withoutTask = statePath(desk, 'drafting', `without-${kind}-task.yml`)
  const switchOff = `!!js "Boolean(globalThis.setTimeout(() => process.exit(), ${LIFETIME_MS}).unref())"`
  const rows = taskRowsOf(kind).map((id) => `- { id: ${id}, disabled: ${switchOff} }\n`)
  writeAtomically(withoutTask, rows.join(''), { mode: PRIVATE_FILE, durable: false })
  const [command, ...args] = [
    ...dshCommand(),
    '--profile',
    profile,
    ...[...patches, withoutTask].flatMap((path) => ['--patch', path]),
  ]
  const env = { ...process.env, [FLAG]: '1' }
  const child = spawn(command, args, { env, detached: true, stdio: 'ignore', windowsHide: true }).on('error', onError)
  child.unref()
  // Said from here, so that no second one is started while it boots.
  if (child.pid !== undefined) publishStatus(desk, TOPIC, { profile }, child.pid)
  return child.pid !== undefined
}
