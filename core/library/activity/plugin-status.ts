import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { publishStatus, readStatuses } from '../../store/running.ts'
import { readState, writeState } from '../../store/state-file.ts'

const PluginStatus = z.strictObject({
  version: z.string(),
  dshVersion: z.optional(z.string()),
  /** The services, methods and events that the plugin needs and that DSH lacks. */
  missingApis: z.optional(z.array(z.string())),
  profile: z.enum(['headless', 'interactive']),
  /** The name of the profile, and the command that starts this DSH. A trial uses both. */
  profileName: z.optional(z.string()),
  command: z.optional(z.array(z.string())),
  startedAt: z.iso.datetime(),
  liveSessions: z.array(z.string()),
  optionProblems: z.array(z.strictObject({ option: z.string(), message: z.string() })),
})
export type PluginStatus = z.infer<typeof PluginStatus>

export function publishPluginStatus(desk: Desk, status: PluginStatus): void {
  publishStatus(desk, 'plugin', status)
  writeState(desk, lastRunPath(desk), status, { durable: false })
}

/** One entry for each DSH that is running with the plugin now. */
export function readPlugins(desk: Desk): (PluginStatus & { pid: number })[] {
  return readStatuses(desk, 'plugin', PluginStatus)
}

/** What the plugin last published, whether or not it still runs. */
export function readLastRun(desk: Desk): PluginStatus | undefined {
  return readState(desk, lastRunPath(desk), PluginStatus)
}

function lastRunPath(desk: Desk): string {
  return statePath(desk, 'activity', 'last-run.json')
}
