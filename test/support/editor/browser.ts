import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, chromium } from 'playwright-core'
import { projectPath } from '../project.ts'

const QUIET_FLAGS = [
  '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync',
]

export function findOnPath(...names: string[]): string | undefined {
  const dirs = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => dirs.map((dir) => join(dir, name))).find((path) => existsSync(path))
}

function findChromium(): string | undefined {
  const downloaded = chromium.executablePath()
  return process.env.CHROMIUM ?? findOnPath('chromium', 'chromium-browser', 'google-chrome') ?? (existsSync(downloaded) ? downloaded : undefined)
}

function install(command: string, ...args: string[]): void {
  spawnSync(command, args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
}

/** Finds Chromium, or installs it: the system's package for root on Debian, and otherwise Playwright's own build. */
function installChromium(): string {
  if (!findChromium() && process.getuid?.() === 0 && findOnPath('apt-get')) {
    console.error('Installing Chromium with apt-get')
    install('apt-get', 'update', '-qq')
    install('apt-get', 'install', '-qq', '--yes', '--no-install-recommends', 'chromium')
  }
  if (!findChromium()) install(process.execPath, projectPath('node_modules/playwright-core/cli.js'), 'install', '--no-shell', 'chromium')
  const path = findChromium()
  if (!path) throw new Error('Chromium could not be installed. Put it on PATH, or set CHROMIUM to its executable.')
  return path
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: installChromium(), args: QUIET_FLAGS })
}
