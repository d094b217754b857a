import { randomBytes } from 'node:crypto'
import { findOnPath } from '../editor/browser.ts'
import { createProfile, type ProfileOptions, startCodeServer } from '../editor/code-server.ts'
import { runChecked } from '../process.ts'

export interface Opening extends ProfileOptions {
  folder: string
  env: NodeJS.ProcessEnv
}

/** Variables that would hand the launch to another editor, or override code-server's address and password. */
const INHERITED = /^(VSCODE_|ELECTRON_|CODE_SERVER_|PORT$|(HASHED_)?PASSWORD$)/

function ownEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !INHERITED.test(name)))
}

/** In a remote window or WSL, `code` only forwards to the user's running editor, which would ignore our throwaway profile. */
export function findDesktopCode(): string | undefined {
  return process.env.VSCODE_IPC_HOOK_CLI || process.env.WSL_DISTRO_NAME ? undefined : findOnPath('code')
}

/** Resolves when the window is closed. */
export async function openInDesktop(code: string, opening: Opening): Promise<void> {
  const { args, installArgs } = createProfile(opening)
  const env = ownEnv(opening.env)
  await runChecked(code, [...args, ...installArgs], { env })
  console.log('Opening VS Code with a throwaway profile. Choose Skill Desk in the activity bar; close the window to stop.')
  await runChecked(code, [...args, '--disable-workspace-trust', '--new-window', '--wait', opening.folder], { env })
}

/** Resolves when the server ends. */
export async function openInBrowser(opening: Opening): Promise<void> {
  const password = randomBytes(12).toString('base64url')
  const server = await startCodeServer({ ...opening, env: ownEnv(opening.env), password })
  console.log(`\nOpen ${server.url}/?folder=${encodeURIComponent(opening.folder)}\nPassword: ${password}`)
  console.log('Choose Skill Desk in the activity bar. Ctrl+C stops the editor.')
  await server.process.exit
}
