import * as z from 'zod/mini'
import { toLine } from '../../library/activity/activity.ts'
import { CodeHashes } from '../../library/skills/skill-code.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { removeFile } from '../../store/files.ts'
import { Id } from '../../store/ids.ts'
import { publishStatus, readStatuses } from '../../store/running.ts'
import { readState, writeState } from '../../store/state-file.ts'
import { maskSecrets } from '../../text/secrets/mask.ts'

const MAX_DETAIL_CHARS = 500

const RunningTool = z.strictObject({
  skillId: Id,
  /** The sessions that share the tool. It is hidden from all others. */
  sessions: z.array(z.string()),
  /** True until the user allows the browser code in DSH Web. None of the skill's code runs before that. */
  awaitsBrowser: z.boolean(),
})
export type RunningTool = z.infer<typeof RunningTool>

const ToolsStatus = z.strictObject({ running: z.array(RunningTool) })

/** Why the code last failed to start. It is saved to disk, because a headless DSH exits before anyone can look. */
const StartFailure = z.strictObject({ code: CodeHashes, cause: z.enum(['no-runner', 'error']), detail: z.string() })
export type StartFailure = z.infer<typeof StartFailure>

export function publishRunningTools(desk: Desk, running: RunningTool[]): void {
  publishStatus(desk, 'tools', { running })
}

/** The tools that are running in any DSH process. */
export function readRunningTools(desk: Desk): RunningTool[] {
  return readStatuses(desk, 'tools', ToolsStatus).flatMap(({ running }) => running)
}

/** Passing `undefined` clears the saved failure. */
export function saveStartFailure(desk: Desk, skillId: string, failure: StartFailure | undefined): void {
  if (!failure) return removeFile(failurePath(desk, skillId))
  writeState(
    desk,
    failurePath(desk, skillId),
    { ...failure, detail: toLine(maskSecrets(failure.detail), MAX_DETAIL_CHARS) },
    { durable: false },
  )
}

export function readStartFailure(desk: Desk, skillId: string): StartFailure | undefined {
  return readState(desk, failurePath(desk, skillId), StartFailure)
}

function failurePath(desk: Desk, skillId: string): string {
  return statePath(desk, 'activity', 'tools', `${skillId}.json`)
}
