// The commands and files that a skill tells the agent to use.
import { splitShellLine } from './shell-line.ts'

const FENCE = /^[ \t]*(?:```|~~~)/
const HEADING = /^#{1,6} /
const CODE_SPAN = /`([^`\n]+)`/g
const PLACEHOLDER = /<[^<>\n]{1,40}>|\$?\{[^{}\n]{1,40}\}+|\$\w+|\[[^[\]\n]{1,40}\]/g
/** Stands for a value that the agent fills in. */
const ANY = '…'
const PATH = /(?:[\w.@-]+\/)+[\w@-][\w.@-]*\.[A-Za-z]\w{0,5}\b|\b[\w-]+\.(?:sh|py|[cm]?[jt]s|rb|ps1)\b/g
/** The text before something that the skill warns against. */
const FORBIDS =
  /\b(?:never|not|don[’']t|avoid|instead of|rather than|no longer)\b[^.;:!,]*$|(?:不要|不用|不是|禁止|切勿|别)[^。；，]*$|❌/i
const FORBIDDING_HEADING = /\b(?:never|do not|don[’']ts?|avoid|anti-?patterns?|mistakes|wrong)\b|不要|禁止|避免/i
/** A file on such a line is not expected to be there. */
const MAY_BE_ABSENT =
  /\b(?:if|whether|unless|optional(?:ly)?|create[sd]?|write|save|generates?|outputs?|e\.g)\b|如果|若|可选|创建|生成|保存|输出/i
/** A command on such a line is expected to find faults, and to say so by its exit code. */
const EXPECTS_FINDINGS = /\b(?:findings|violations|(?:that|see|watch) (?:it|they|the test) fails?|expect\w* (?:it )?to fail)\b/i
const CHECKER =
  /(?:^|[ /]|--)(?:test|(?<=make |run |just |cargo |yarn |pnpm )check|pytest|jest|vitest|mocha|tsc|mypy|ruff|(?:es|py|style)?lint|audit|(?:type|shell)check|clippy|flake8|rspec|phpunit|vet)(?:$|[ .:])/
const INTERPRETER = /^(?:(?:ba|z)?sh|python[\d.]*|node|ruby|perl|pwsh|tsx)$/

export interface NamedCommand {
  /** In the skill's own words. */
  text: string
  words: string[]
  /** It checks the person's work, so its exit code may only mean that it found something. */
  reportsFindings: boolean
}

export class NamedSteps {
  private readonly commands: NamedCommand[] = []
  private readonly files = new Set<string>()
  /** The text outside code, as single-spaced words, for commands that were written without backticks. */
  private prose = ''

  constructor(body: string) {
    let [isInFence, isForbidden] = [false, false]
    for (const line of body.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
      if (FENCE.test(line)) isInFence = !isInFence
      else if (!isInFence && HEADING.test(line)) isForbidden = FORBIDDING_HEADING.test(line)
      else if (!isForbidden) this.readLine(line, isInFence)
    }
  }

  /** The command of the skill that `words` run, if it has one. */
  commandFor(words: string[]): NamedCommand | undefined {
    const [named] = this.commands.filter((command) => isRunOf(command, words)).sort((a, b) => b.words.length - a.words.length)
    const written = namedCommand(words, '')
    const isInProse = (words.length > 1 || written.text.includes('/')) && this.prose.includes(` ${written.text} `)
    return named ?? (isInProse ? written : undefined)
  }

  /** The skill's wording of the file at `path`, if the skill counts on it. */
  fileFor(path: string): string | undefined {
    return [...this.files].find((file) => isSamePath(file, path))
  }

  private readLine(line: string, isInFence: boolean): void {
    const isOrder = (index: number): boolean => !FORBIDS.test(line.slice(Math.max(0, index - 60), index))
    const spans = isInFence
      ? [line]
      : [...line.matchAll(CODE_SPAN)].filter(({ index }) => isOrder(index)).map(([, code]) => code!)
    for (const { words } of spans.flatMap((code) => splitShellLine(code.replace(PLACEHOLDER, ANY))))
      this.commands.push(namedCommand(words, line))
    if (!isInFence && isOrder(line.length - 1))
      this.prose += ` ${line
        .replace(CODE_SPAN, ANY)
        .replace(/[.,;:!]?(?:\s+|$)|[。，；]/g, ' ')
        .replaceAll(' ./', ' ')} `
    if (MAY_BE_ABSENT.test(line.replace(CODE_SPAN, ''))) return
    for (const { 0: path, index } of line.slice(0, 1000).matchAll(PATH)) if (isOrder(index)) this.files.add(plainPath(path))
  }
}

function namedCommand(written: string[], line: string): NamedCommand {
  const words = written.map(plainPath)
  const text = words.join(' ')
  return { text, words, reportsFindings: CHECKER.test(text) || EXPECTS_FINDINGS.test(line) }
}

export function plainPath(path: string): string {
  return path.replace(/^(?:\.|…)\//, '')
}

function isSamePath(named: string, given: string): boolean {
  return plainPath(given) === named || given.endsWith(`/${named}`)
}

function withoutInterpreter(words: string[]): string[] {
  return INTERPRETER.test(words[0] ?? '') && /\.\w+$/.test(words[1] ?? '') ? words.slice(1) : words
}

/** Whether `words` are the command, perhaps with more arguments. */
export function includesCommand({ words: named }: NamedCommand, words: string[]): boolean {
  const [program = '', ...rest] = withoutInterpreter(named)
  const [givenProgram = '', ...given] = withoutInterpreter(words)
  return (
    isSamePath(program, givenProgram) && fixedAmong(rest, program).every((word) => given.some((each) => isSamePath(word, each)))
  )
}

/** A program with no fixed argument, such as `git` or `python <script>`, says too little to match any longer command. */
function isRunOf(command: NamedCommand, words: string[]): boolean {
  const [program = '', ...rest] = withoutInterpreter(command.words)
  const isDefinite =
    isScript(program) ||
    fixedAmong(rest, program).length > 0 ||
    (!INTERPRETER.test(program) && words.length === command.words.length)
  return isDefinite && includesCommand(command, words)
}

/** Leaves out placeholders, names in capitals such as FILE, and the files that a script is shown with as examples. */
function fixedAmong(words: string[], program: string): string[] {
  return words.filter(
    (word) => !word.includes(ANY) && !/^[A-Z_]{2,}$/.test(word) && !(isScript(program) && /^[^-].*\.\w+$/.test(word)),
  )
}

function isScript(program: string): boolean {
  return /[/.]/.test(program)
}
