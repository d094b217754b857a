import { existsSync } from 'node:fs'
import { type DatedTrial, findBroadDescription, readRecentRequests, type Trial } from '../../core/features/evidence/index.ts'
import { type AcceptPlan, findRisks, type Risk } from '../../core/features/review/index.ts'
import { statePath } from '../../core/store/desk.ts'
import type { Invocation } from './command.ts'

export interface PlanEvidence {
  risks: Risk[]
  /** The latest trial of each kind. */
  trials: (Pick<DatedTrial, 'id' | 'kind' | 'verdict' | 'isStale'> & { summary: string })[]
}

/**
 * Makes a reader of what speaks for and against accepting. It reads the logs only once, however many candidates there are, and
 * loads the code for triggers and trials only if there is something for it to work on.
 */
export function evidenceReader({ desk, cwd }: Invocation): (plan: AcceptPlan) => Promise<PlanEvidence> {
  const requests = readRecentRequests(desk)
  let allTrials: Trial[] | undefined
  const trialsOn = async ({ candidate, skills }: AcceptPlan): Promise<PlanEvidence['trials']> => {
    const { describeVerdict, latestTrialsOf, listTrials } = await import('../../core/features/evidence/index.ts')
    const trials = latestTrialsOf(desk, { candidate, skill: undefined, contents: skills }, (allTrials ??= listTrials(desk)))
    return trials.map((trial) => ({
      id: trial.id,
      kind: trial.kind,
      verdict: trial.verdict,
      isStale: trial.isStale,
      summary: describeVerdict(trial),
    }))
  }
  return async (plan) => ({
    risks: [...findRisks(desk, plan), ...(await findBroadDescription(desk, plan, requests, cwd))],
    trials: existsSync(statePath(desk, 'trials')) ? await trialsOn(plan) : [],
  })
}
