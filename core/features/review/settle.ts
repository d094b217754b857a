import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { type Candidate, candidatePath, requireCandidate, requirePending } from '../../library/candidate.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { JournalEntry } from '../../store/journal/entry.ts'
import { transact } from '../../store/journal/transaction.ts'
import { maskSecrets } from '../../text/secrets/mask.ts'
import { pendingRivalsOf } from './queue.ts'

/** Takes a candidate off the queue and keeps it on record. The drafter is told the reason. */
export function rejectCandidate(desk: Desk, id: string, reason?: string): Promise<JournalEntry> {
  return transact(desk, () => {
    const candidate = requirePending(desk, id)
    const changes = new ChangeSet(desk)
    stageSettling(changes, candidate, 'rejected', reason?.trim() ? maskSecrets(reason.trim()) : undefined)
    return changes.commit({ action: 'reject', subject: candidate.name, candidateId: id })
  })
}

/** Makes a rejected or superseded candidate pending again. It supersedes any pending candidate for the same skill. */
export function restoreCandidate(desk: Desk, id: string): Promise<JournalEntry> {
  return transact(desk, () => {
    const { settled, ...candidate } = requireCandidate(desk, id)
    if (!settled || settled.as === 'accepted')
      throw new Refusal('settled', t('{0} is neither rejected nor superseded.', candidate.name))
    const changes = new ChangeSet(desk)
    const rivals = pendingRivalsOf(desk, candidate)
    for (const rival of rivals) stageSettling(changes, rival, 'superseded')
    const earlier = [...new Set([...candidate.earlier, ...rivals.map((rival) => rival.id)])]
    changes.writeState(candidatePath(desk, 'pending', id), { ...candidate, earlier }, { owner: id })
    changes.remove(candidatePath(desk, 'settled', id), id)
    return changes.commit({ action: 'restore-candidate', subject: candidate.name, candidateId: id })
  })
}

export function stageSettling(
  changes: ChangeSet,
  candidate: Candidate,
  as: NonNullable<Candidate['settled']>['as'],
  reason?: string,
): void {
  const { id } = candidate
  const settled = { as, at: new Date().toISOString(), reason }
  changes.writeState(candidatePath(changes.desk, 'settled', id), { ...candidate, settled }, { owner: id })
  changes.remove(candidatePath(changes.desk, 'pending', id), id)
}
