// Shows whether a skill is offered for the right requests, and whether it helps.
export { judgeOwnSteps } from './outcomes/own-steps.ts'
export {
  describeUse,
  describeVersionStats,
  readOutcomesOf,
  reportOnUses,
  statsByVersion,
  type UseLine,
  versionLabel,
  type VersionStats,
} from './outcomes/stats.ts'
export { describeTurnOfUse } from './outcomes/turn-of-use.ts'
export { readUsedVersion, type UsedVersion } from './outcomes/used-version.ts'
export { readSubject, readWholeSkill, type SubjectName, testedVersionOf } from './subject/subject.ts'
export { withoutSide } from './trials/blinding.ts'
export { hideFromTools } from './trials/environment.ts'
export { gradingPrompt, readGrades } from './trials/grading.ts'
export { type Check, MODEL_CALL_SECONDS, RunJob, RunReport, unfinishedReport, VERIFY_SECONDS } from './trials/job.ts'
export {
  describeCostOfPlan,
  describeExposure,
  describePlan,
  digestOfPlan,
  planTrial,
  type TrialChoices,
  type TrialPlan,
} from './trials/plan.ts'
export {
  describeRun,
  describeVerdict,
  type ReportLine,
  reportOn,
  sideLabel,
  summariseSide,
  verdictLabel,
} from './trials/report.ts'
export {
  type DatedTrial,
  eraseTrials,
  findTrial,
  hasBothSides,
  latestTrialsOf,
  listTrials,
  type Trial,
  type TrialRun,
  trialsOf,
} from './trials/results.ts'
export { runTrial, scoreOf, type TrialOptions } from './trials/trial.ts'
export { tuneDescription, type Tuning } from './trials/tuning.ts'
export { findBroadDescription } from './triggers/broad-description.ts'
export { readRecentRequests } from './triggers/recent-requests.ts'
export { type Trigger, TriggerFinder, type Triggers } from './triggers/triggers.ts'
export { mayBeBroad } from './triggers/unrelated.ts'
export { describeTrigger, describeTriggers } from './triggers/wording.ts'
