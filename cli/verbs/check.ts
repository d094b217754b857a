import { relative, resolve } from 'node:path'
import { checkFiles, type CheckRequest, type FixResult, type Report, toSarif } from '../../core/features/checks/index.ts'
import { findProject, listRoots } from '../../core/library/skills/roots.ts'
import type { Desk } from '../../core/store/desk.ts'
import { isInside, withCapitalDrive } from '../../core/store/paths.ts'
import { type CheckCode, type Severity, SEVERITY_OF } from '../../core/text/front-matter/codes.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

export async function check({ desk, args, values, switches, cwd }: Invocation): Promise<Output> {
  if (switches.has('sarif') && switches.has('json')) throw new UsageError('Give only one of --sarif and --json.')
  const isScan = args.length === 0
  const paths = isScan
    ? listRoots(desk, { cwds: [cwd] }).map(({ path }) => path)
    : args.map((arg) => withCapitalDrive(resolve(cwd, arg)))
  const request: CheckRequest = { paths, isScan, cwds: [cwd], ignored: ignoredCodes(values.ignore) }
  const fixes = switches.has('fix') ? await fix(desk, request) : undefined
  const reports = await checkFiles(desk, request)
  const failed = reports.some(({ loads }) => !loads)
  const fixed = fixes && new Set(fixes.fixed)
  const data = reports.map((report) => ({ ...report, fixed: fixed?.has(report.path) }))
  if (switches.has('json')) return { data, failed, text: '' }
  if (switches.has('sarif')) return { data, failed, text: asciiJson(toSarif(reports, findProject(cwd))) }

  const shorten = (path: string): string => (isInside(cwd, path) ? relative(cwd, path) : path)
  const lines = [
    ...(fixes ? fixLines(fixes, shorten) : []),
    ...reports.flatMap((report) => diagnosticLines(report, shorten)),
    reports.length > 0
      ? summary(reports)
      : `No skills in ${paths.join(', ')}.${isScan ? ' Give a path to check another folder.' : ''}`,
  ]
  return { data, failed, text: lines.join('\n') }
}

async function fix(desk: Desk, request: CheckRequest): Promise<FixResult> {
  const { fixFiles } = await import('../../core/features/checks/index.ts')
  return fixFiles(desk, request)
}

/** Printing escapes control characters in a way that JSON does not have, so none may be left. */
function asciiJson(value: object): string {
  return JSON.stringify(value, null, 2).replace(/[^\n -~]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

function ignoredCodes(list: string | undefined): string[] {
  const codes =
    list
      ?.split(',')
      .map((code) => code.trim())
      .filter(Boolean) ?? []
  for (const code of codes) {
    if (!Object.hasOwn(SEVERITY_OF, code)) throw new UsageError(`There is no check "${code}".`)
    if (SEVERITY_OF[code as CheckCode] === 'error') throw new UsageError(`"${code}" is an error, which cannot be switched off.`)
  }
  return codes
}

function fixLines({ fixed, readOnly }: FixResult, shorten: (path: string) => string): string[] {
  return [
    ...fixed.map((path) => `Fixed ${shorten(path)}`),
    ...readOnly.map((path) => `Not fixed, because it is read-only: ${shorten(path)}`),
    ...(fixed.length > 0 ? ['"skill-desk undo" reverses the fixes.'] : []),
  ]
}

function diagnosticLines({ path, diagnostics }: Report, shorten: (path: string) => string): string[] {
  const file = diagnostics.length > 0 ? shorten(path) : path
  return diagnostics.map(
    ({ range: { start }, severity, message, code }) =>
      `${file}:${start.line + 1}:${start.character + 1}: ${severity}: ${message} [${code}]`,
  )
}

function summary(reports: Report[]): string {
  const severities = reports.flatMap(({ loads, diagnostics }) =>
    loads === null ? [] : diagnostics.map(({ severity }) => severity),
  )
  const count = (severity: Severity): string => plural(severities.filter((each) => each === severity).length, severity)
  const loaded = reports.filter(({ loads }) => loads).length
  const unchecked = reports.filter(({ loads }) => loads === null).length
  const checked = plural(reports.length - unchecked, 'skill')
  return [
    unchecked < reports.length && `DSH loads ${loaded} of ${checked}: ${count('error')}, ${count('warning')}, ${count('hint')}.`,
    unchecked > 0 && `Too large to check: ${plural(unchecked, 'skill')}, which DSH may load.`,
  ]
    .filter(Boolean)
    .join(' ')
}

function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}
