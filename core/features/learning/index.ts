// Turns finished work into candidates: prepares what the model is asked, and reads its reply.
export { findReasonNotToDraft, refundCall, spendCall } from './allowance.ts'
export {
  checkCanTakeCandidate,
  type EvolutionKind,
  requestCasesForCandidate,
  requestDraft,
  requestEvolution,
  requestImprovement,
  requestRevision,
} from './ask.ts'
export { ANSWER, cutMiddle, MESSAGE } from './cut-turn.ts'
export { draftFromTurn } from './draft-turn.ts'
export { runsAsRecipe } from './drafted-inputs.ts'
export { baseOf, type Drafter, type DraftResult } from './drafter.ts'
export { draftEvolution } from './evolve.ts'
export { followsWork } from './follows-work.ts'
export { findSessionId, looksLikeSessionId } from './find-session.ts'
export { draftImprovement } from './improve.ts'
export { withoutOwnPaths } from './own-paths.ts'
export { noteLearned } from './past-learned.ts'
export { describeCost, describeLesson, EPISODE_REACH, findPastLessons, type Lesson, requestLessons } from './past-lessons.ts'
export { asksToRemember, isOnlyThanks } from './person-words.ts'
export { evidenceOf, prepareTurn, secretsOfTurn, secretsUpTo } from './prepare-turn.ts'
export { filePromotion } from './promotion.ts'
export { section, tagsFor, turnPart } from './prompt-parts.ts'
export { reviseCandidate, sourceOf } from './revise.ts'
export {
  describeSourceTurn,
  describeTurn,
  eraseQuotesInTurns,
  expireSavedTurns,
  isEvidence,
  readSavedTurn,
  releaseSavedTurn,
  type SavedTurn,
  saveTurn,
} from './saved-turns.ts'
export { filesOfCandidate } from './skill-files.ts'
export { draftSuggested } from './suggested.ts'
export { withoutThoughts } from './unwrap.ts'
