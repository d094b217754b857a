import { checkForUpdates, describeUpdates, type UpdateResult } from '../../core/features/transfer/index.ts'
import { describeCommit } from '../../core/library/skills/imported.ts'
import { countFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'
import { withTerminalProgress } from './progress.ts'
import { waitingLines } from './upstream-lines.ts'

export async function update(invocation: Invocation): Promise<Output> {
  const { desk, cwd, args: names } = invocation
  const options = { cwds: [cwd], names, timeoutSeconds: countFrom(invocation, 'timeout') }
  const results = await withTerminalProgress('Checking for updates', (progress) =>
    checkForUpdates(desk, { ...options, ...progress }),
  )
  const count = (...outcomes: UpdateResult['outcome'][]): number =>
    results.filter(({ outcome }) => outcomes.includes(outcome)).length
  const lines = [
    ...results.flatMap((result) => (result.outcome === 'filed' ? linesFor(result) : [])),
    ...describeUpdates(results),
    ...(count('current') > 0
      ? [count('current') === 1 ? '1 skill is up to date.' : `${count('current')} skills are up to date.`]
      : []),
    ...waitingLines(count('filed', 'waiting'), 'Nothing changes until you accept it.'),
  ]
  return {
    text:
      results.length > 0
        ? lines.join('\n')
        : 'No skill has an upstream. Skills that you import, or install with "npx skills", have one.',
    data: results,
    failed: count('failed') > 0,
  }
}

function linesFor({ id, name, commits, movedTo }: Extract<UpdateResult, { outcome: 'filed' }>): string[] {
  const details = [...(movedTo === undefined ? [] : [`Moved upstream to ${movedTo}`]), ...commits.map(describeCommit)]
  return [`${id}  ${name}`, ...details.map((line) => `    ${line}`)]
}
