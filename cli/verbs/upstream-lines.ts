import type { Candidate } from '../../core/library/candidate.ts'
import { describeAdaptation, describeCommit, isGap, newAdaptations } from '../../core/library/skills/imported.ts'

/** For an imported candidate: upstream's commits, and what was changed on the way in, each with its reason. */
export function upstreamLines({ proposals }: Candidate): string[] {
  return proposals.flatMap(({ imported }) => [
    ...(imported?.commits ?? []).map((commit) => `Commit: ${describeCommit(commit)}`),
    ...newAdaptations(imported).map((each) => `${isGap(each) ? 'Warning' : 'Changed on import'}: ${describeAdaptation(each)}`),
  ])
}

export function waitingLines(count: number, promise: string): string[] {
  return count === 0 ? [] : [`${count === 1 ? '1 candidate is' : `${count} candidates are`} waiting for review. ${promise}`]
}
