import { join } from 'node:path'
import { tempDir, writeFile } from '../home.ts'
import { runChecked, type RunningProcess, startProcess } from '../process.ts'
import { installCodeServer } from './install-code-server.ts'

/** Keeps a new profile from covering the extension with welcome pages and offers. */
const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  // As on the desktop. In a browser VS Code saves by itself.
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
}

export interface ProfileOptions {
  /** `.vsix` files to install. */
  extensions?: string[]
  /** User settings. */
  settings?: Record<string, unknown>
  /** The homes and options. A remote window, as code-server's is, need not read them from the user settings. */
  machineSettings?: Record<string, unknown>
}

export interface EditorProfile {
  dir: string
  /** Select this profile, in code-server and in desktop VS Code alike. */
  args: string[]
  installArgs: string[]
}

/** A throwaway editor profile. */
export function createProfile({ extensions = [], settings, machineSettings = {} }: ProfileOptions): EditorProfile {
  const dir = tempDir('editor-')
  writeFile(join(dir, 'data/User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2))
  writeFile(join(dir, 'data/Machine/settings.json'), JSON.stringify(machineSettings, null, 2))
  return {
    dir,
    args: ['--user-data-dir', join(dir, 'data'), '--extensions-dir', join(dir, 'extensions')],
    installArgs: extensions.flatMap((vsix) => ['--install-extension', vsix]),
  }
}

export interface CodeServerOptions extends ProfileOptions {
  /** The whole environment of the server and its extension host. */
  env: NodeJS.ProcessEnv
  password?: string
  /** Leaves Workspace Trust on, so that a folder opens in Restricted Mode. */
  workspaceTrust?: boolean
  args?: string[]
}

export interface CodeServer {
  url: string
  profile: EditorProfile
  process: RunningProcess
}

/** Starts code-server on a loopback port that the system chooses. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const { password, workspaceTrust, args = [] } = options
  const profile = createProfile(options)
  const config = writeFile(join(profile.dir, 'config.yaml'), JSON.stringify(password ? { auth: 'password', password } : { auth: 'none' }))
  const command = [installCodeServer(), '--config', config, ...profile.args]
  const env = { ...options.env, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: join(profile.dir, 'xdg') }
  if (profile.installArgs.length > 0) await runChecked(process.execPath, [...command, ...profile.installArgs], { env })

  const flags = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy', ...args]
  if (!workspaceTrust) flags.push('--disable-workspace-trust')
  const server = startProcess(process.execPath, [...command, ...flags], { env })
  return { url: await server.printed(/listening on (http:\/\/127\.0\.0\.1:\d+)/), profile, process: server }
}
