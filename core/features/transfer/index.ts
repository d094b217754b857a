// Imports skills as candidates, and exports skills to a zip file.
export { exportTo } from './export-skills.ts'
export { type Imported, importFrom } from './import-skills.ts'
export { otherAgentsFolders } from './other-agents.ts'
export type { TransferOptions } from './source-file.ts'
