// Files candidates, shows what accepting one would do, and accepts or rejects it.
export { checkNotPinned, findCautions, findRefusals, hasConflict, hasMergedEdits } from './accept-checks.ts'
export { type Acceptance, acceptCandidate, copyInUse } from './accept.ts'
export { type BaseSkill, fileListOf, isAsDrafted, type NewCandidateSkill, type NewFile } from './candidate-files.ts'
export {
  addEvidence,
  fileCandidate,
  fileCandidates,
  type Filing,
  type NewCandidate,
  withdrawCandidate,
} from './file-candidate.ts'
export { type Clash, inheritFiles } from './inherited-files.ts'
export { type ChangedFile, listChangedFiles, type Note, notesOn } from './notes.ts'
export { type AcceptPlan, planAccept, type PlannedSkill, type PlanOptions, sessionDestination } from './plan.ts'
export { pendingRivalsOf } from './queue.ts'
export { rebaseCandidate } from './rebase.ts'
export { findRisks, lineOfDescription, type Risk } from './risks.ts'
export { rejectCandidate, restoreCandidate, stageSettling } from './settle.ts'
export { hashCandidateFiles, hashFile, markShown, publishOpenCandidates, readShown, type SeenFile, shownPath } from './shown.ts'
