import { type Imported, importFrom } from '../../core/features/transfer/index.ts'
import { folderFrom } from './arguments.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

function linesFor(result: Imported): string[] {
  if (result.outcome === 'refused') return [`Not imported: ${result.path}: ${result.message}`]
  if (result.outcome === 'present') return [`Already here: ${result.name}`]
  return [
    `${result.id}  ${result.name}${result.repaired ? '  (repaired)' : ''}`,
    ...(result.error === undefined ? [] : [`    Needs an edit: ${result.error}`]),
    ...result.resources.map((path) => `    ${path}`),
    ...result.leftOut.map((path) => `    Left out ${path}: it is a local file.`),
  ]
}

export async function importSkills({ desk, cwd, args: [source = ''] }: Invocation): Promise<Output> {
  if (source === '') throw new UsageError('The path is empty.')
  const results = await importFrom(desk, folderFrom(cwd, source))
  const filed = results.filter(({ outcome }) => outcome === 'filed').length
  const waiting = filed === 1 ? '1 candidate is' : `${filed} candidates are`
  const advice = filed > 0 ? [`${waiting} waiting for review. Nothing is a skill until you accept it.`] : []
  return {
    text: [...results.flatMap(linesFor), ...advice].join('\n'),
    data: results,
    failed: results.some(({ outcome }) => outcome === 'refused'),
  }
}
