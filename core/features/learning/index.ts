// Turns finished work into candidates: prepares what the model is asked, and reads its reply.
export { findReasonNotToDraft, refundCall, spendCall } from './allowance.ts'
export { type EvolutionKind, requestDraft, requestEvolution, requestRevision } from './ask.ts'
export { ANSWER, MESSAGE } from './cut-turn.ts'
export { draftFromTurn } from './draft-turn.ts'
export { runsAsRecipe } from './drafted-inputs.ts'
export type { Drafter, DraftResult } from './drafter.ts'
export { draftEvolution } from './evolve.ts'
export { findSessionId } from './find-session.ts'
export { draftImprovement } from './improve.ts'
export { noteLearned } from './past/learned.ts'
export { describeCost, describeLesson, EPISODE_REACH, findPastLessons, type Lesson, requestLessons } from './past/lessons.ts'
export { asksToRemember, isOnlyThanks } from './person-words.ts'
export { evidenceOf, prepareTurn, secretsOfTurn } from './prepare-turn.ts'
export { filePromotion } from './promotion.ts'
export { reviseCandidate, sourceOf } from './revise.ts'
export {
  describeSourceTurn,
  eraseQuotesInTurns,
  expireSavedTurns,
  isEvidence,
  readSavedTurn,
  releaseSavedTurn,
  type SavedTurn,
  saveTurn,
} from './saved-turns.ts'
export { draftSuggested } from './suggested.ts'
