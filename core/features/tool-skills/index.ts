// Looks after the code that a skill carries: what it does, whether it is approved, and whether it runs.
export { approveCode, fingerprintOf, rejectCode, requireToolSkill, storedCode } from './approval.ts'
export { capturePackage, type DefinedPackage } from './capture.ts'
export { codeReport, describeCode } from './code-report.ts'
export { EXAMPLE_TOOL, faultsOfDraftedTool, TOOL_RULES } from './drafted-tool.ts'
export { inspectCode } from './inspect-code.ts'
export {
  candidateHasCode,
  countToolSkills,
  hasCode,
  isRunningAnywhere,
  requestStart,
  requestStop,
  type ToolPhase,
  type ToolState,
  toolStateReader,
} from './tool-state.ts'
export { publishRunningTools, type RunningTool, saveStartFailure } from './tool-status.ts'
