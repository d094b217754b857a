import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

const AGENTS = ['.claude', '.codex', '.cursor', '.gemini']

/** The folders in which other agents keep skills, where they exist. */
export function otherAgentsFolders(projects: string[], env: NodeJS.ProcessEnv = process.env): string[] {
  const homes = [
    ...[...projects, homedir()].flatMap((folder) => AGENTS.map((agent) => join(folder, agent))),
    env.CLAUDE_CONFIG_DIR,
    env.CODEX_HOME,
  ]
  return [...new Set(homes.flatMap((home) => (home ? join(home, 'skills') : [])))].filter((folder) => existsSync(folder))
}
