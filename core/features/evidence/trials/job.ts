// All that passes between a trial and the plugin that runs one of its runs inside DSH.
import * as z from 'zod/mini'

export const VERIFY_SECONDS = 60
export const MODEL_CALL_SECONDS = 180

const common = {
  /** The run's folder. */
  folder: z.string(),
  /** The plugin writes its `RunReport` to this file. */
  reportFile: z.string(),
  /** A copy of the skill's `evals` folder, for `verify`. */
  casesFolder: z.string(),
  seconds: z.number(),
}

const Injected = z.object({ name: z.string(), body: z.string() })
export type Injected = z.infer<typeof Injected>

/** It reaches the plugin through stdin, so a case's answers are in no file or variable that the agent could read. */
export const RunJob = z.discriminatedUnion('type', [
  z.object({
    ...common,
    type: z.literal('task'),
    steps: z.int(),
    /** The skills that the model gets without loading them. */
    injected: z.array(Injected),
    verify: z.optional(z.string()),
    assertions: z.array(z.string()),
    expectedOutput: z.optional(z.string()),
  }),
  z.object({ ...common, type: z.literal('trigger') }),
  /** One model call, and no turn. */
  z.object({ ...common, type: z.literal('ask'), system: z.string(), user: z.string() }),
])
export type RunJob = z.infer<typeof RunJob>

const Check = z.strictObject({ text: z.string(), passed: z.boolean(), evidence: z.string() })
export type Check = z.infer<typeof Check>

export const RunReport = z.strictObject({
  /** Why the run is neither a pass nor a fail. */
  unfinished: z.optional(z.string()),
  checks: z.array(Check),
  /** The names of the skills that the model loaded. */
  loaded: z.array(z.string()),
  steps: z.int(),
  tokens: z.int(),
  /** How long the turn took, without DSH's start and the judging. */
  ms: z.int(),
  model: z.optional(z.string()),
  /** The masked turn, or the reply to an `ask`. */
  text: z.string(),
})
export type RunReport = z.infer<typeof RunReport>

export function unfinishedReport(why: string): RunReport {
  return { unfinished: why, checks: [], loaded: [], steps: 0, tokens: 0, ms: 0, text: '' }
}
