import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { projectPath } from '../project.ts'

const CODE_SERVER_VERSION = '4.117.0'
const RIPGREP_VERSION = '1.18.0'

function npm(folder: string, ...args: string[]): void {
  execFileSync('npm', [...args, '--prefix', folder, '--loglevel=error'], { cwd: folder, stdio: ['ignore', 2, 2] })
}

/** Installs code-server from npm into `.cache/` on first use, and returns its entry script. */
export function installCodeServer(): string {
  const folder = projectPath('.cache', `code-server-${CODE_SERVER_VERSION}`)
  const server = join(folder, 'node_modules/code-server')
  const vscode = join(server, 'lib/vscode')
  const entry = join(server, 'out/node/entry.js')
  const doneMark = join(folder, 'installed')
  if (existsSync(doneMark)) return entry

  console.error(`Installing code-server ${CODE_SERVER_VERSION} into .cache (first run only)`)
  mkdirSync(folder, { recursive: true })
  const dependencies = { 'code-server': CODE_SERVER_VERSION, '@vscode/ripgrep': RIPGREP_VERSION }
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }))
  // The install scripts download from outside the registry, so their two useful results are supplied below.
  for (const part of [folder, vscode, join(vscode, 'extensions')]) npm(part, 'install', '--ignore-scripts', '--omit=dev')

  const ripgrep = join(folder, `node_modules/@vscode/ripgrep-${process.platform}-${process.arch}/bin`)
  cpSync(ripgrep, join(vscode, 'node_modules/@vscode/ripgrep/bin'), { recursive: true })
  try {
    npm(vscode, 'rebuild', '@vscode/spdlog')
  } catch {
    console.error('@vscode/spdlog needs a C++ compiler and was not built, so the Output panel will stay empty.')
  }
  writeFileSync(doneMark, '')
  return entry
}
