import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { withCapitalDrive } from './paths.ts'

/** The folders that Skill Desk works in. Every operation takes one. */
export interface Desk {
  dshHome: string
  agentsHome: string
  /** DSH's read-only root, if one is set. */
  bundledRoot: string | undefined
  stateDir: string
}

/** The top-level entries of the state folder. */
export type StateArea =
  | 'activity'
  | 'blobs'
  | 'cache'
  | 'candidates'
  | 'damaged'
  | 'deleted'
  | 'disabled'
  | 'dismissed.json'
  | 'drafting'
  | 'format.json'
  | 'intent.json'
  | 'journal'
  | 'learned'
  | 'lock'
  | 'options.json'
  | 'pending'
  | 'plugin'
  | 'projects.json'
  | 'recipe-turns'
  | 'records'
  | 'requests'
  | 'revision.json'
  | 'running'
  | 'selection.json'
  | 'sessions'
  | 'settled'
  | 'shown'
  | 'trial-runs'
  | 'trials'
  | 'turns'
  | 'uses'

export interface HomeOverrides {
  dshHome?: string | undefined
  agentsHome?: string | undefined
}

/** Finds the home folders as DSH does. An override that is not blank wins over the environment. */
export function locateDesk(overrides: HomeOverrides = {}, env: NodeJS.ProcessEnv = process.env): Desk {
  const dshHome = firstFolder(overrides.dshHome, env.DSH_HOME) ?? expandFolder('~/.dsh')
  return {
    dshHome,
    agentsHome: firstFolder(overrides.agentsHome, env.DSH_AGENTS_HOME) ?? expandFolder('~/.agents'),
    bundledRoot: firstFolder(env.DSH_BUNDLED_SKILL_DIR),
    stateDir: join(dshHome, 'skill-desk'),
  }
}

export function statePath(desk: Desk, area: StateArea, ...segments: string[]): string {
  return join(desk.stateDir, area, ...segments)
}

/** Resolves a folder that a person typed, `~` included. */
export function expandFolder(folder: string): string {
  return withCapitalDrive(resolve(folder.replace(/^~(?=$|[\\/])/, () => homedir())))
}

function firstFolder(...choices: (string | undefined)[]): string | undefined {
  const chosen = choices.find((choice) => choice?.trim())
  return chosen === undefined ? undefined : expandFolder(chosen)
}
