// Tells a failure of a skill's own steps from any other failure in the turn. Where that is unclear, the skill is not blamed.
import { isRecord } from '../../../base/is-record.ts'
import { commandOf, exitCodeOf } from '../../../library/sessions/tool-calls.ts'
import type { Step } from '../../../library/sessions/turn.ts'
import { includesCommand, type NamedCommand, type NamedSteps, plainPath } from './named-steps.ts'
import { type ShellCommand, splitShellLine } from './shell-line.ts'

const SEARCHED_CHARS = 20_000
/** What programs write just before or just after the name of a file or program that is not there. */
const BEFORE_MISSING =
  /(?:can(?:not|[’']t) (?:find module|open(?: file)?|access|stat)|no such file or directory[:,]?(?: open)?|command not found:|找不到)\s*['"`‘]?\S*$/i
const AFTER_MISSING =
  /^['"`’]?:? (?:no such file|(?:command )?not found|does not exist|permission denied|没有那个文件|未找到命令)/i
/** The command could not do its work at all, as opposed to finding something. */
const BROKEN =
  /missing script|no rule to make|^usage:|command not found|no module named|file or directory not found|\.(?:ba)?sh: (?:line )?\d+: syntax error/im
/** A task runner has no such task, or a program has no such option. The message names it. */
const NO_SUCH_WORD =
  /(?:missing script|no rule to make target|does not contain recipe|(?:^|: )(?:unknown|unrecognized|invalid|bad) (?:option|arguments?|command|flag)):? (?:['"`‘]([\w:./-]+)|(-[\w-]+))|\bcommand "([\w:.-]+)" not found/gim
/** A shell's codes for a program that cannot be started. */
const CANNOT_START = [126, 127]
/** For these programs, exit code 1 is an answer and not an error. */
const ANSWERS_WITH_ONE = /^(?:e?grep|rg|diff|cmp|test|\[\[?|which|command|pgrep|git (?:diff|grep))(?: |$)/
const FAILED_PREPARATION = /\b(?:cd|source|mkdir): /

export interface OwnSteps {
  /** Whether the turn ran any command of the skill, or missed any of its files. */
  wereTried: boolean
  /** The first of them that failed and did not work later in the turn. */
  failed: string | undefined
}

/** `steps` are those that came after the skill was loaded. */
export function judgeOwnSteps(named: NamedSteps, steps: Step[]): OwnSteps {
  let wereTried = false
  /** By the skill's wording. A file has no command. */
  const failures = new Map<string, NamedCommand | undefined>()
  for (const step of steps) {
    const line = commandOf(step)
    const commands = line === undefined ? [] : splitShellLine(line)
    const paths = line === undefined ? pathsIn(step) : commands.flatMap(({ words }) => words)
    // A call that was refused or cancelled has failed too, but says nothing about the skill.
    if (!step.failed && exitCodeOf(step) === 0) {
      const worked = commands.filter(
        ({ words, decidesExit }) => decidesExit && !words.some((word) => /^(?:-h|--help|--version)$/.test(word)),
      )
      for (const [text, command] of failures)
        if (
          command
            ? worked.some(({ words }) => includesCommand(command, words))
            : paths.some((path) => named.fileFor(path) === text)
        )
          failures.delete(text)
    }
    for (const command of blamedCommands(named, commands, step)) failures.set(command.text, command)
    for (const path of paths) {
      const file = named.fileFor(path)
      if (file !== undefined && saysMissing(step, path)) failures.set(file, undefined)
    }
    wereTried ||= failures.size > 0 || commands.some(({ words }) => named.commandFor(words))
  }
  return { wereTried, failed: [...failures.keys()][0] }
}

/** The skill's commands that caused a line to fail. In a chain with other commands, the output must point to one. */
function blamedCommands(named: NamedSteps, commands: ShellCommand[], step: Step): NamedCommand[] {
  const exitCode = exitCodeOf(step)
  const ownOf = ({ words }: ShellCommand): NamedCommand | [] => named.commandFor(words) ?? []
  // A pipe or a later command can hide the exit code, but not these messages.
  const unknown = [...step.result.slice(-SEARCHED_CHARS).matchAll(NO_SUCH_WORD)].map(([, ...groups]) => groups.find(Boolean)!)
  const notFound = [
    ...commands.filter(({ words: [program] }) => !program!.includes('/') && saysMissing(step, program!)).flatMap(ownOf),
    ...commands
      .filter(({ decidesExit }) => !decidesExit)
      .flatMap(ownOf)
      .filter(({ words }) => words.slice(1).some((word) => unknown.includes(word))),
  ]
  if (notFound.length > 0 || exitCode === 0 || FAILED_PREPARATION.test(step.result)) return notFound
  const deciding = commands.filter(({ decidesExit }) => decidesExit)
  if (exitCode === 1 && deciding.some(({ words }) => ANSWERS_WITH_ONE.test(words.join(' ')))) return []
  const pointedTo = deciding.filter(({ words }) => step.result.includes(`${plainPath(words[0]!)}: `)).flatMap(ownOf)
  const own = deciding.flatMap(ownOf)
  const blamed = pointedTo.length > 0 ? pointedTo : own.length === deciding.length ? own : []
  // Checks report their findings with many codes: 2 for make and tsc, 101 for cargo, and the number of failures for mocha.
  const hasUnknownWord = deciding.some(({ words }) => words.some((word) => unknown.includes(word)))
  const couldRun = !CANNOT_START.includes(exitCode) && !BROKEN.test(step.result) && !hasUnknownWord
  return couldRun && blamed.some(({ reportsFindings }) => reportsFindings) ? [] : blamed
}

function saysMissing({ result }: Step, path: string): boolean {
  const name = plainPath(path)
  return result
    .slice(-SEARCHED_CHARS)
    .split('\n')
    .some((line) => {
      const at = line.lastIndexOf(name)
      return (
        at >= 0 &&
        (BEFORE_MISSING.test(line.slice(Math.max(0, at - 300), at)) || AFTER_MISSING.test(line.slice(at + name.length)))
      )
    })
}

function pathsIn({ arguments: input }: Step): string[] {
  return isRecord(input) ? [input.file_path, input.path].filter((path) => typeof path === 'string') : []
}
