// Shows whether a skill is offered for the right requests, and whether it helps.
export { judgeOwnSteps } from './outcomes/own-steps.ts'
export { readUsedVersion, type UsedVersion } from './outcomes/used-version.ts'
