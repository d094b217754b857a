import { hashOf } from '../../base/hash.ts'
import { candidatePath, type CandidateSkill, requirePending } from '../../library/candidate.ts'
import { readSkillFile } from '../../library/skills/skill.ts'
import { storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { transact } from '../../store/journal/transaction.ts'
import { planAccept, type PlanOptions } from './plan.ts'

/**
 * Merges a changed target into the candidate's own files, conflict markers included, so that the person can read and finish the
 * merge there. Returns whether any file was rewritten.
 */
export function rebaseCandidate(desk: Desk, id: string, texts?: PlanOptions['texts']): Promise<boolean> {
  return transact(desk, () => {
    const { candidate, skills } = planAccept(desk, requirePending(desk, id), { texts, findHolder: () => undefined })
    const changes = new ChangeSet(desk)
    const proposals = skills.map(({ proposal, target, file, text, beforeConflict }): CandidateSkill => {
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
