import { dirname, join } from 'node:path'
import { hashOf } from '../../base/hash.ts'
import { candidatePath, type CandidateSkill, requirePending } from '../../library/candidate.ts'
import { contentOf, loadFileList, modeOf, readVersionFile, storeFileList } from '../../library/skills/file-lists.ts'
import { readSkillFile } from '../../library/skills/skill.ts'
import { storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { transact } from '../../store/journal/transaction.ts'
import { planAccept, type PlannedSkill, type PlanOptions } from './plan.ts'

/**
 * Writes the merge with a changed target into the candidate's own files, conflict markers included, so that the person
 * can read and finish it there. Returns whether any file was rewritten.
 */
export function rebaseCandidate(desk: Desk, id: string, texts?: PlanOptions['texts']): Promise<boolean> {
  return transact(desk, () => {
    const { candidate, skills } = planAccept(desk, requirePending(desk, id), { texts, findHolder: () => undefined })
    const changes = new ChangeSet(desk)
    const proposals = skills.map((skill) => rebaseFiles(changes, skill, rebaseText(changes, skill, id, texts?.[skill.file]), id))
    if (proposals.every((proposal, index) => proposal === skills[index]?.proposal)) return false
    changes.writeState(candidatePath(desk, 'pending', id), { ...candidate, proposals }, {})
    changes.applyUnjournaled()
    return true
  })
}

function rebaseText(changes: ChangeSet, skill: PlannedSkill, id: string, onScreen: string | undefined): CandidateSkill {
  const { proposal, target, file, text, beforeConflict } = skill
  const today = target && readSkillFile(target.path).toString()
  if (today === undefined || !proposal.target || hashOf(today) === proposal.target.hash) return proposal
  const isUntouched = hashOf(onScreen ?? readSkillFile(file)) === proposal.drafted
  const merged = changes.write(file, text, id)
  return {
    ...proposal,
    drafted: isUntouched ? merged : proposal.drafted,
    beforeConflict: beforeConflict === undefined ? undefined : storeBlob(changes.desk, beforeConflict),
    target: { ...proposal.target, hash: storeBlob(changes.desk, today) },
  }
}

function rebaseFiles(changes: ChangeSet, skill: PlannedSkill, proposal: CandidateSkill, id: string): CandidateSkill {
  const { desk } = changes
  const { target, file, files, mergedFiles, conflicts } = skill
  if (mergedFiles.length === 0 || proposal.target?.files === undefined) return proposal
  const base = loadFileList(desk, proposal.target.files)
  for (const paths of mergedFiles) {
    const merged = files.get(paths.result)!
    if (paths.own !== paths.result) changes.remove(join(dirname(file), paths.own), id)
    changes.write(join(dirname(file), paths.result), contentOf(desk, merged), id, modeOf(merged))
    base.delete(paths.base)
    base.set(paths.today, readVersionFile(target!.folder!, paths.today))
  }
  const conflictedFiles = [...new Set([...(proposal.conflictedFiles ?? []), ...conflicts.map(({ path }) => path)])]
  return { ...proposal, conflictedFiles, target: { ...proposal.target, files: storeFileList(desk, base) } }
}
