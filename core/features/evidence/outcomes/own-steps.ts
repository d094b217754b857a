// Tells a failure of a skill's own steps from any other failure in the turn. Where that is unclear, the skill is not blamed.
import { isRecord } from '../../../base/is-record.ts'
import { commandOf, exitCodeOf } from '../../../library/sessions/tool-calls.ts'
import type { Step } from '../../../library/sessions/turn.ts'
import { type NamedSteps, plainPath } from './named-steps.ts'
import { type ShellCommand, splitShellLine } from './shell-line.ts'

const MISSING = /no such file|not found|cannot find|can[’']t open|does not exist|ENOENT|permission denied|找不到|没有那个文件/i
const SEARCHED_CHARS = 20_000
/** For these programs, exit code 1 is an answer and not an error. */
const ANSWERS_WITH_ONE = /^(?:e?grep|rg|diff|cmp|test|\[\[?|which|command|pgrep|git (?:diff|grep))(?: |$)/

export interface OwnSteps {
  /** Whether the turn ran any command of the skill, or missed any of its files. */
  wereTried: boolean
  /** The first of them that failed and did not work later in the turn. */
  failed: string | undefined
}

/** `steps` are those that came after the skill was loaded. */
export function judgeOwnSteps(named: NamedSteps, steps: Step[]): OwnSteps {
  const hasFailed = new Map<string, boolean>()
  for (const step of steps) {
    const line = commandOf(step)
    const commands = line === undefined ? [] : splitShellLine(line)
    const exitCode = exitCodeOf(step)
    const errors = step.result
      .slice(-SEARCHED_CHARS)
      .split('\n')
      .filter((text) => MISSING.test(text))
    const paths = line === undefined ? pathsIn(step) : commands.flatMap(({ words }) => words)
    // A call that was refused or cancelled has failed too, but says nothing about the skill.
    if (!step.failed && exitCode === 0) {
      for (const name of commands.flatMap((command) => named.commandFor(command.words) ?? [])) hasFailed.set(name, false)
      for (const file of paths.flatMap((path) => named.fileFor(path) ?? [])) if (hasFailed.has(file)) hasFailed.set(file, false)
    }
    const blamed = exitCode === 0 ? undefined : blamedCommand(named, commands, step, exitCode)
    if (blamed !== undefined) hasFailed.set(blamed, true)
    for (const path of paths) {
      const file = named.fileFor(path)
      if (file !== undefined && errors.some((error) => error.includes(plainPath(path)))) hasFailed.set(file, true)
    }
  }
  return { wereTried: hasFailed.size > 0, failed: [...hasFailed].find(([, failed]) => failed)?.[0] }
}

/** The skill's command that caused a line's exit code. In a chain with other commands, the output must point to it. */
function blamedCommand(named: NamedSteps, commands: ShellCommand[], { result }: Step, exitCode: number): string | undefined {
  const deciding = commands.filter(({ decidesExit }) => decidesExit)
  if (exitCode === 1 && deciding.some(({ words }) => ANSWERS_WITH_ONE.test(words.join(' ')))) return undefined
  const names = deciding.map(({ words }) => named.commandFor(words))
  const pointedTo = deciding.findIndex(({ words }, at) => names[at] && result.includes(`${plainPath(words[0]!)}: `))
  if (pointedTo >= 0) return names[pointedTo]
  return names.length > 0 && names.every(Boolean) ? names.join(' && ') : undefined
}

function pathsIn({ arguments: input }: Step): string[] {
  return isRecord(input) ? [input.file_path, input.path].filter((path) => typeof path === 'string') : []
}
