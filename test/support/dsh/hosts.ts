import { execFileSync } from 'node:child_process'
import { existsSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import { NEWEST_TESTED_DSH } from '../../../core/features/setup/doctor/host-checks.ts'
import { messageOf } from '../../../core/base/refusal.ts'
import { projectPath } from '../project.ts'
import { unpackWheel } from './unpack-wheel.ts'

/** An installed DSH. */
export interface Host {
  /** Its `bin.js`, or an executable. */
  bin: string
  version: string
}

const WHEEL_FOLDER = projectPath('.cache', `dsh-${NEWEST_TESTED_DSH}`)
const BIN = 'node_modules/@deepseek-ai/dsh/lib/bin.js'
/** Hands the choice on to child processes, which then neither fetch nor warn again. */
const CHOSEN = 'SKILL_DESK_TEST_HOST'

export const OLD_HOST: Host = { bin: projectPath(BIN), version: '0.1.0-rc.8' }

/** The DSH in `DSH_BIN`, or else 0.2, which is fetched on first use. Throws where it cannot be had. */
export function fetchHost(): Host {
  if (process.env.DSH_BIN) return hostAt(process.env.DSH_BIN)
  const host = { bin: `${WHEEL_FOLDER}/${BIN}`, version: NEWEST_TESTED_DSH }
  if (existsSync(host.bin)) return host
  console.error(`Installing DSH ${NEWEST_TESTED_DSH} into .cache (first run only)`)
  unpackWheel(WHEEL_FOLDER)
  return host
}

function hostAt(path: string): Host {
  const bin = realpathSync(path)
  const [command, ...args] = commandOf({ bin })
  return { bin, version: execFileSync(command, [...args, '--version'], { encoding: 'utf8' }).trim() }
}

/** The DSH that this process tests on. */
export function currentHost(): Host {
  process.env[CHOSEN] ??= JSON.stringify(bestHost())
  return JSON.parse(process.env[CHOSEN]) as Host
}

function bestHost(): Host {
  try {
    return fetchHost()
  } catch (error) {
    if (process.env.DSH_BIN) throw new Error(`DSH_BIN does not name a DSH that runs. ${messageOf(error)}`, { cause: error })
    console.error(`DSH ${NEWEST_TESTED_DSH} could not be had, so DSH ${OLD_HOST.version} takes its place. ${messageOf(error)}`)
    return OLD_HOST
  }
}

/** The variable that makes a child process test on `host`. */
export function hostEnv(host: Host): Record<string, string> {
  return { [CHOSEN]: JSON.stringify(host) }
}

export function isOld({ version }: Host = currentHost()): boolean {
  return version.startsWith('0.1.')
}

/** The name of a preset or a tools mode. DSH 0.1 calls `ptc` `code`. */
export function nameOnHost(name: string, host?: Host): string {
  return name === 'ptc' && isOld(host) ? 'code' : name
}

export function commandOf({ bin }: Pick<Host, 'bin'> = currentHost()): [string, ...string[]] {
  return isScript(bin) ? [process.execPath, bin] : [bin]
}

function isScript(bin: string): boolean {
  return /\.[cm]?js$/.test(bin)
}

/** Where one of DSH's own packages has its entry. Those inside an executable are out of reach, so 0.1's stand in. */
export function dshModulePath(name: string, { bin }: Host = currentHost()): string {
  return createRequire(isScript(bin) ? bin : OLD_HOST.bin).resolve(`@deepseek-ai/${name}`)
}

export function importFromDsh(name: string) {
  return import(pathToFileURL(dshModulePath(name)).href)
}
