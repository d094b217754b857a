// The commands and files that a skill tells the agent to use.
import { splitShellLine } from './shell-line.ts'

const FENCE = /^[ \t]*(?:```|~~~)/
const CODE_SPAN = /`([^`\n]+)`/g
const PLACEHOLDER = /<[^<>\n]{1,40}>|\$?\{[^{}\n]{1,40}\}+|\$\w+|\[[^[\]\n]{1,40}\]/g
/** Stands for a value that the agent fills in. */
const ANY = '…'
const PATH = /(?:[\w.@-]+\/)+[\w@-][\w.@-]*\.[A-Za-z]\w{0,5}\b|\b[\w-]+\.(?:sh|py|[cm]?[jt]s|rb|ps1)\b/g
const FORBIDS = /\b(?:never|do not|don[’']t|avoid|instead of)\b[^.;:!]*$|(?:不要|禁止|切勿|别)[^。；，]*$/i
/** A file on such a line is not expected to be there. */
const MAY_BE_ABSENT =
  /\b(?:if|whether|unless|optional(?:ly)?|create[sd]?|write|save|generates?|outputs?|e\.g)\b|如果|若|可选|创建|生成|保存|输出/i
const INTERPRETER = /^(?:(?:ba|z)?sh|python[\d.]*|node|ruby|perl|pwsh|tsx)$/

export class NamedSteps {
  private readonly commands: string[][] = []
  private readonly files = new Set<string>()
  /** The text outside code, as single-spaced words, for commands that were written without backticks. */
  private prose = ''

  constructor(body: string) {
    let isInFence = false
    for (const line of body.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
      if (FENCE.test(line)) isInFence = !isInFence
      else this.readLine(line, isInFence)
    }
  }

  /** The skill's wording of the command that `words` run, if the skill has it. */
  commandFor(words: string[]): string | undefined {
    const given = withoutInterpreter(words)
    const named = this.commands
      .filter((command) => isRunOf(withoutInterpreter(command), given))
      .sort((a, b) => b.length - a.length)[0]
    const line = words.map(plainPath).join(' ')
    return named?.join(' ') ?? ((words.length > 1 || line.includes('/')) && this.prose.includes(` ${line} `) ? line : undefined)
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
      this.commands.push(words.map(plainPath))
    if (!isInFence && isOrder(line.length - 1))
      this.prose += ` ${line
        .replace(CODE_SPAN, ANY)
        .replace(/[.,;:!]?(?:\s+|$)|[。，；]/g, ' ')
        .replaceAll(' ./', ' ')} `
    if (MAY_BE_ABSENT.test(line.replace(CODE_SPAN, ''))) return
    for (const { 0: path, index } of line.slice(0, 1000).matchAll(PATH)) if (isOrder(index)) this.files.add(plainPath(path))
  }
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

/** The agent may add arguments to a command. A bare program, such as `git`, matches only itself unless it is a script. */
function isRunOf([program = '', ...rest]: string[], [givenProgram = '', ...given]: string[]): boolean {
  if (!isSamePath(program, givenProgram)) return false
  if (rest.length === 0) return given.length === 0 || /[/.]/.test(program)
  const isFixed = (word: string): boolean => !word.includes(ANY)
  return rest.filter(isFixed).every((word) => given.some((each) => isSamePath(word, each)))
}
