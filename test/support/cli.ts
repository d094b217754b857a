import type { TestHome } from './home.ts'
import { type Exit, type ProcessOptions, runChecked, startProcess } from './process.ts'
import { projectPath } from './project.ts'

export const CLI_PATH = projectPath('dist/cli.cjs')

function inHome(home: TestHome, { cwd = home.workspace, env }: ProcessOptions = {}): ProcessOptions {
  return { cwd, env: { ...home.env, ...env } }
}

/** Runs the built `skill-desk` in the home's workspace. */
export function runCli(home: TestHome, args: string[], options?: ProcessOptions): Promise<Exit> {
  return startProcess(process.execPath, [CLI_PATH, ...args], inHome(home, options)).exit
}

/** Runs a command that must succeed with `--json`, and returns its data. */
export async function cliJson<T = unknown>(home: TestHome, args: string[], options?: ProcessOptions): Promise<T> {
  return JSON.parse(await runChecked(process.execPath, [CLI_PATH, ...args, '--json'], inHome(home, options))) as T
}
