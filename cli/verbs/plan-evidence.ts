import {
  type DatedTrial,
  describeVerdict,
  findBroadDescription,
  latestTrialsOf,
  listTrials,
  readRecentRequests,
} from '../../core/features/evidence/index.ts'
import { type AcceptPlan, findRisks, type Risk } from '../../core/features/review/index.ts'
import type { Invocation } from './command.ts'

export interface PlanEvidence {
  risks: Risk[]
  /** The latest trial of each kind. */
  trials: (Pick<DatedTrial, 'id' | 'kind' | 'verdict' | 'isStale'> & { summary: string })[]
}

/** Makes a reader of what speaks for and against accepting. It reads the logs only once, however many candidates there are. */
export function evidenceReader({ desk, cwd }: Invocation): (plan: AcceptPlan) => Promise<PlanEvidence> {
  const [allTrials, requests] = [listTrials(desk), readRecentRequests(desk)]
  return async (plan) => {
    const trials = latestTrialsOf(desk, { candidate: plan.candidate, skill: undefined, contents: plan.skills }, allTrials)
    return {
      risks: [...findRisks(desk, plan), ...(await findBroadDescription(desk, plan, requests, cwd))],
      trials: trials.map((trial) => ({
        id: trial.id,
        kind: trial.kind,
        verdict: trial.verdict,
        isStale: trial.isStale,
        summary: describeVerdict(trial),
      })),
    }
  }
}
