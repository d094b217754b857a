import { MAX_PENDING_CANDIDATES } from '../limits.ts'
import { t } from '../messages.ts'
import { Refusal } from '../refusal.ts'
import { type Candidate, listPending } from '../review/candidate.ts'
import type { Desk } from '../state/desk.ts'
import type { DraftResult } from './drafter.ts'
import { listCandidatesSince } from './recent-candidates.ts'

/** Why nothing may be drafted unasked just now, if anything. */
export function findHold(desk: Desk, maxPerDay: number): DraftResult | undefined {
  if (listPending(desk).length >= MAX_PENDING_CANDIDATES) return { outcome: 'queue-full' }
  return isSpent(desk, maxPerDay) ? { outcome: 'allowance-spent', detail: `maxProposalsPerDay: ${maxPerDay}` } : undefined
}

/** For `Draft.admit`: under the lock, two processes cannot both take the day's last place. */
export function checkAllowance(desk: Desk, maxPerDay: number): void {
  if (isSpent(desk, maxPerDay)) throw new Refusal('limit', t('Today’s allowance of {0} drafts is used up.', maxPerDay))
}

/** The candidates themselves are the count, so a draft that was never filed costs nothing. A day is the user's own. */
function isSpent(desk: Desk, maxPerDay: number): boolean {
  const midnight = new Date().setHours(0, 0, 0, 0)
  const counts = ({ origin, kind, createdAt }: Candidate): boolean =>
    origin === 'drafted' && kind !== 'promote' && Date.parse(createdAt) >= midnight
  return listCandidatesSince(desk, midnight).filter(counts).length >= maxPerDay
}
