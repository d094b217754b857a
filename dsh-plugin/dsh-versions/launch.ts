import { realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { versionIn } from '../../core/features/setup/index.ts'
import { unlessMissing } from '../../core/store/files.ts'
import type { Context } from './dsh-types.ts'

/** The kinds of DSH that exit after their task, each with the service that identifies it and the rows that run the task. */
const SHORT_LIVED = {
  headless: { service: 'headlessStartup', rows: ['headless-startup', 'headless-runner'] },
  sdk: { service: 'sdkAppStartup', rows: ['sdk-app-startup', 'sdk-jsonrpc-server'] },
}
export type ShortLived = keyof typeof SHORT_LIVED

/** `undefined` for a DSH that keeps running, such as DSH Web. */
export function shortLivedKind(ctx: Context): ShortLived | undefined {
  return (Object.keys(SHORT_LIVED) as ShortLived[]).find((kind) => ctx.get(SHORT_LIVED[kind].service) !== undefined)
}

export function isHeadless(ctx: Context): boolean {
  return shortLivedKind(ctx) === 'headless'
}

export function taskRowsOf(kind: ShortLived): string[] {
  return SHORT_LIVED[kind].rows
}

/** Only DSH 0.2 has this service. */
function profileContext(ctx: Context): { dir?: string; installAnchor?: string } {
  return (ctx.get('profileContext') as object | undefined) ?? {}
}

export function profileFolder(ctx: Context): string | undefined {
  return profileContext(ctx).dir
}

/** DSH 0.2 reports where it is installed. DSH 0.1 runs from `lib/bin.js` in its package. */
export function dshVersion(ctx: Context): string | undefined {
  const inPackage = profileContext(ctx).installAnchor ?? unlessMissing(() => dirname(realpathSync(process.argv[1] ?? '')))
  return inPackage && versionIn(dirname(inPackage))
}

/** The profile and the patch files that this DSH was started with. DSH 0.2 also takes the profile as its first argument. */
export function launchOptions(): { profile: string; patches: string[] } {
  const options = { profile: { type: 'string' }, patch: { type: 'string', multiple: true } } as const
  const { values, positionals } = parseArgs({ options, strict: false })
  return { profile: String(values.profile ?? positionals[0]), patches: (values.patch ?? []).map((path) => resolve(String(path))) }
}

/** The command that started this DSH, without its arguments. DSH's single-executable build takes no script path. */
export function dshCommand(): [string, ...string[]] {
  return 'pkg' in process ? [process.execPath] : [process.execPath, ...process.execArgv, process.argv[1] ?? '']
}

export function exitDsh(ctx: Context): void {
  const exit = ctx.get('appExit') as ((code: number) => void) | undefined
  exit?.(0)
}
