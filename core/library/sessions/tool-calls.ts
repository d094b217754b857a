import { isRecord } from '../../base/is-record.ts'
import type { Options } from '../options/options.ts'
import { REPORT, type Step, type Turn } from './turn.ts'

export function loadedNames({ invoked, picked, steps }: Turn, options: Options): string[] {
  const fetched = steps.filter((step) => isSkillLoad(step, options) && !step.failed).map(nameLoadedBy)
  return [...new Set([...invoked, ...picked, ...fetched])].filter(Boolean)
}

export function isSkillLoad({ tool }: Step, { loadToolName }: Options): boolean {
  return tool === 'skill' || tool === loadToolName
}

/** The call may give only a part of the name; its result gives the whole. */
export function nameLoadedBy({ arguments: input, result }: Step): string {
  return (
    /^\s*<skill_content name="([^"]+)"/.exec(result)?.[1] ?? (isRecord(input) && typeof input.name === 'string' ? input.name : '')
  )
}

/** Skill loads, skill searches and reports do not count. `run_code` counts as the calls inside it. */
export function countToolCalls({ steps }: Turn, options: Options): number {
  return steps.filter(
    (step, index) =>
      !isSkillLoad(step, options) &&
      ![options.searchToolName, REPORT].includes(step.tool) &&
      (step.inCode || !steps[index + 1]?.inCode),
  ).length
}

const EXIT_CODE = /\[exit code: ([1-9]\d*)\]/

/** DSH does not count a command that exits with an error as a failed call. It only notes the code at the end of the output. */
export function exitCodeOf({ result }: Step): number {
  return Number(EXIT_CODE.exec(result.slice(-200))?.[1] ?? 0)
}

/** The command of a call of a shell tool. */
export function commandOf({ arguments: input }: Step): string | undefined {
  return isRecord(input) && typeof input.command === 'string' && !('path' in input) ? input.command : undefined
}
