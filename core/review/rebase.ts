import { ChangeSet } from '../journal/change-set.ts'
import { transact } from '../journal/transaction.ts'
import { readSkillFile } from '../library/skill.ts'
import { storeBlob } from '../state/blobs.ts'
import type { Desk } from '../state/desk.ts'
import { hashOf } from '../state/hash.ts'
import { candidatePath, type Proposal, requirePending } from './candidate.ts'
import { planAccept, type PlanOptions } from './plan.ts'

/**
 * Writes the merge with a changed target into the candidate itself, conflict markers included, so that the person
 * can read and finish it there. Answers whether any file was rewritten.
 */
export function rebaseCandidate(desk: Desk, id: string, texts?: PlanOptions['texts']): Promise<boolean> {
  return transact(desk, () => {
    const { candidate, skills } = planAccept(desk, requirePending(desk, id), { texts, findHolder: () => undefined })
    const changes = new ChangeSet(desk)
    const proposals = skills.map(({ proposal, target, file, text, beforeConflict }): Proposal => {
      const today = target && readSkillFile(target.path).toString()
      if (today === undefined || !proposal.target || hashOf(today) === proposal.target.hash) return proposal
      const isUntouched = hashOf(texts?.[file] ?? readSkillFile(file)) === proposal.drafted
      const merged = changes.write(file, text, id)
      return {
        ...proposal,
        drafted: isUntouched ? merged : proposal.drafted,
        beforeConflict: beforeConflict === undefined ? undefined : storeBlob(desk, beforeConflict),
        target: { ...proposal.target, hash: storeBlob(desk, today) },
      }
    })
    if (proposals.every((proposal, index) => proposal === skills[index]?.proposal)) return false
    changes.writeState(candidatePath(desk, 'pending', id), { ...candidate, proposals }, {})
    changes.applyUnjournaled()
    return true
  })
}
