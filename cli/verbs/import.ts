import { type Imported, type ImportOptions, openImport } from '../../core/features/transfer/index.ts'
import { describeAdaptation, isGap } from '../../core/library/skills/imported.ts'
import { catalogDescription } from '../../core/text/stock-catalog.ts'
import { countFrom } from './arguments.ts'
import { type Invocation, type Output, UsageError } from './command.ts'
import { withTerminalProgress } from './progress.ts'
import { waitingLines } from './upstream-lines.ts'

export function importSkills(invocation: Invocation): Promise<Output> {
  const {
    cwd,
    values,
    switches,
    args: [source = '', ...names],
  } = invocation
  if (source === '') throw new UsageError('The path is empty.')
  if (switches.has('list') && names.length > 0) throw new UsageError('--list takes no names.')
  const timeoutSeconds = countFrom(invocation, 'timeout')
  return withTerminalProgress('Importing', (progress) =>
    (switches.has('list') ? list : file)(invocation, source, { ...progress, cwd, cwds: [cwd], ref: values.ref, timeoutSeconds }),
  )
}

async function list({ desk, cwd }: Invocation, typed: string, options: ImportOptions): Promise<Output> {
  const { describeOffer, listOffers } = await import('../../core/features/transfer/index.ts')
  const source = await openImport(desk, typed, options)
  const offers = await listOffers(desk, source, { ...options, cwds: [cwd] }).finally(() => source.close())
  const lines = offers.flatMap((offer) => [
    `${offer.name}  (${describeOffer(offer).join('; ')})`,
    `    ${catalogDescription(offer.description)}`,
  ])
  return {
    text: [
      ...lines,
      ...source.describeSubmodules(),
      'Nothing was imported. Leave out --list, and add the names that you want.',
    ].join('\n'),
    data: offers,
  }
}

async function file({ desk, args: [, ...names] }: Invocation, typed: string, options: ImportOptions): Promise<Output> {
  const source = await openImport(desk, typed, options)
  const { fileImports } = await import('../../core/features/transfer/index.ts')
  const results = await fileImports(desk, source, names, options).finally(() => source.close())
  const filed = results.filter((result) => result.outcome === 'filed')
  const here = new Set(results.flatMap((result) => ('name' in result ? result.name : [])))
  return {
    text: [
      ...results.flatMap((result) => linesFor(result, here)),
      ...skippedLines(results),
      ...(names.length === 0 ? source.describeSubmodules() : []),
      ...waitingLines(filed.length, 'Nothing is a skill until you accept it.'),
    ].join('\n'),
    data: results,
    failed: results.some(({ outcome }) => outcome === 'refused'),
  }
}

/** `here` holds the names of the skills that this import covers. */
function linesFor(result: Imported, here: Set<string>): string[] {
  if (result.outcome === 'present') return [`Already here: ${result.name}`]
  if (result.outcome !== 'filed') return result.outcome === 'refused' ? [`Not imported: ${result.path}: ${result.message}`] : []
  const { id, name, repaired, error, resources, leftOut, adaptations, copies } = result
  const changes = adaptations.filter((each) => !isGap(each) && each.kind !== 'repair').length
  const gaps = adaptations.filter((each) => isGap(each) && !(each.kind === 'needs-skill' && here.has(each.before)))
  const details = [
    ...(error === undefined ? [] : [`Needs an edit: ${error}`]),
    ...resources,
    ...leftOut.map((path) => `Left out ${path}: it is a local file.`),
    ...(changes > 0 ? [`Changed to work in DSH. "skill-desk diff ${id}" gives each change and its reason.`] : []),
    ...gaps.map((gap) => `Warning: ${describeAdaptation(gap)}`),
    ...(copies.length > 0 ? [`Taken from ${result.path}, and not from ${firstOf(copies)}.`] : []),
  ]
  return [`${id}  ${name}${repaired ? '  (repaired)' : ''}`, ...details.map((line) => `    ${line}`)]
}

/** One line for each reason. */
function skippedLines(results: Imported[]): string[] {
  const skipped = results.flatMap((result) => (result.outcome === 'skipped' ? result : []))
  return [...new Set(skipped.map(({ message }) => message))].map(
    (reason) => `Passed over ${firstOf(skipped.flatMap(({ path, message }) => (message === reason ? path : [])))}: ${reason}`,
  )
}

function firstOf(paths: string[]): string {
  return paths.slice(0, 3).join(', ') + (paths.length > 3 ? ` and ${paths.length - 3} more` : '')
}
