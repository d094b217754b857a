import { isRacedStart } from '../../../core/features/evidence/trials/raced-start.ts'
import type { Exit, RunningProcess } from '../process.ts'
import { type DshOptions, launchDsh } from './launch.ts'
import type { ModelRequest } from './model-request.ts'
import type { Answer } from './model.ts'

export interface HeadlessOptions extends DshOptions {
  prompt: string
  /** What the agent does, one step a request. */
  steps?: Answer[]
}

export interface HeadlessRun extends Exit {
  /** The agent's requests during this run. */
  requests: ModelRequest[]
}

/** Starts one headless turn, for tests that signal the process. */
export function startHeadless(options: HeadlessOptions): RunningProcess {
  options.model.script(options.prompt, options.steps ?? [])
  return launchDsh('headless', [options.prompt], options)
}

/** Runs one headless turn to the end of the process. Throws if DSH never reached the model. */
export async function runHeadless(options: HeadlessOptions): Promise<HeadlessRun> {
  const earlier = options.model.requestsOf('agent').length
  const exit = await startHeadless(options).exit
  const requests = options.model.requestsOf('agent').slice(earlier)
  if (exit.code !== 0 && isRacedStart(exit.stdout + exit.stderr)) return runHeadless(options)
  if (requests.length === 0) throw new Error(`DSH exited with ${exit.code} before any request:\n${exit.stdout}${exit.stderr}`)
  return { ...exit, requests }
}
