// Splits a shell line into its commands. It is only good enough to compare commands, and nothing is ever run from it.

export interface ShellCommand {
  /** Without quotes, redirections, and the variables that are set before the program. */
  words: string[]
  /** Whether the line's exit code can be this command's. */
  decidesExit: boolean
}

const MAX_CHARS = 4000
const TOKEN = /&&|\|\||[;|\n]|#.*|\d?[<>]+&?[ \t]*[^\s;|&]*|(?:"[^"]*"|'[^']*'|[^\s;|&<>"'])+/g
/** These only prepare the real command, and hardly ever fail. */
const PREPARATION = /^(?:cd|echo|export|set|source|\.|mkdir|true|sleep|printf)$/

export function splitShellLine(line: string): ShellCommand[] {
  let commands: ShellCommand[] = [{ words: [], decidesExit: true }]
  let chainStart = 0
  const text = line
    .slice(0, MAX_CHARS)
    .replace(/\\\r?\n/g, ' ')
    .replace(/[;\s]+$/, '')
  for (const [token] of text.matchAll(TOKEN)) {
    const last = commands.at(-1)!
    if (token === '|') last.decidesExit = false
    if (token === ';' || token === '\n' || token === '||') {
      for (const command of commands.slice(chainStart)) command.decidesExit = false
      chainStart = commands.length
    }
    if (/^(?:&&|\|\||[;|\n])$/.test(token)) commands.push({ words: [], decidesExit: true })
    else if (
      !/^(?:#|\d?[<>])/.test(token) &&
      (last.words.length > 0 || !/^\w+=|^(?:sudo|env|time|timeout|\d+[smh]?|\$)$/.test(token))
    )
      last.words.push(token.replace(/["']/g, ''))
  }
  commands = commands.filter(({ words: [program] }) => program !== undefined && !PREPARATION.test(program))
  return commands
}
