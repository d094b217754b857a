import { messageOf, Refusal } from '../../core/base/refusal.ts'
import type { DraftResult } from '../../core/features/learning/index.ts'
import type { Activity } from '../../core/library/activity/activity.ts'
import { noteProgress, type Progress, releaseRequest, type Request } from '../../core/library/activity/requests.ts'
import { maskSecrets } from '../../core/text/secrets/mask.ts'
import { launchOptions } from '../dsh-versions/index.ts'
import { automaticTurnIdOf, type DraftingAsk, runRequest } from './jobs.ts'
import { type JobContext, ModelError, secretsOfJob } from './model.ts'

/** The pause after each try that found the model busy. A try that was cut short by an exit or a crash also counts. */
const PAUSES_MS = [5000, 30_000, 120_000]
const MAX_TRIES = PAUSES_MS.length + 1
export const LONGEST_PAUSE_MS = 10 * 60_000

export type DraftingRequest = Request & { ask: DraftingAsk }

/** `later` means that the request was released for a retry. `interrupted` means that it is still claimed. */
export type Attempt = 'ended' | 'later' | 'no-route' | 'interrupted'

/** Tries a claimed request once and logs the result. The try is counted on disk first, so crashes cannot repeat it forever. */
export async function attempt(job: JobContext, { id, ask, tries = 0, lackedBy = [] }: DraftingRequest): Promise<Attempt> {
  const { desk } = job.runtime
  const inBatch = ask.type === 'draft' && ask.past && true
  const request = automaticTurnIdOf(ask) === undefined ? { requestId: id, inBatch } : {}
  const putOff = async (progress: Progress, result: DraftResult): Promise<void> => {
    await noteProgress(desk, id, progress)
    releaseRequest(desk, id)
    logResult(job, result)
  }
  try {
    if (ask.type === 'draft') job.place = { sessionId: ask.sessionId, turn: ask.turn }
    if (tries >= MAX_TRIES) throw new Error(`It was begun ${tries} times and never finished, so it is given up.`)
    await noteProgress(desk, id, { tries: tries + 1 })
    logResult(job, await runRequest(job, ask), request)
  } catch (error) {
    if (job.signal.aborted) return 'interrupted'
    const { finish, message: detail, retryAfterMs = 0 } = error instanceof ModelError ? error.failure : {}
    const pauseMs = PAUSES_MS[tries]
    if (finish === 'no-route') {
      await putOff(
        { tries, lackedBy: [...new Set([...lackedBy, launchOptions().profile])] },
        { outcome: 'draft-needs-route', detail },
      )
      return 'no-route'
    }
    if (finish === 'busy' && pauseMs !== undefined) {
      const notBefore = new Date(Date.now() + Math.min(Math.max(pauseMs, retryAfterMs), LONGEST_PAUSE_MS)).toISOString()
      await putOff({ notBefore }, { outcome: 'draft-delayed', detail })
      return 'later'
    }
    // The session's candidates show this line, as what the person said and nobody judged.
    if (ask.type === 'draft' && ask.said) job.place = { ...job.place, task: ask.said }
    logResult(job, failedWith(error), request)
  }
  return 'ended'
}

export function failedWith(error: unknown): DraftResult {
  return { outcome: error instanceof Refusal ? 'draft-refused' : 'draft-failed', detail: messageOf(error) }
}

export function logResult(
  job: JobContext,
  result: DraftResult | undefined,
  request: Pick<Activity, 'requestId' | 'inBatch'> = {},
): void {
  const detail = result?.detail && maskSecrets(result.detail, secretsOfJob(job))
  if (result) job.runtime.log({ ...job.place, ...result, ...request, detail })
}
