// Keeps the library in order: Undo, Purge, Review Library, and skills that the agent wrote itself.
export { isSkillPath, markReviewed, readTextBeforeAgent, recordAgentWrite, revertAgentWrite } from './agent-writes.ts'
export { purgeCandidate, type Purged, purgeSkill } from './purge.ts'
export { type LibraryFinding, reviewLibrary } from './review-library.ts'
export { EditedSince, isUndoable, newestUndoable, undo } from './undo.ts'
