import { errnoOf, messageOf } from '../core/refusal.ts'
import { locateDesk } from '../core/state/desk.ts'
import { VERSION } from '../core/version.ts'
import { CLI_VERBS } from './commands/cli-verbs.ts'
import { UsageError } from './commands/command.ts'
import { runVerb, showControls } from './commands/run-verb.ts'
import { describeVerbs, isVerb, VERBS } from './commands/table.ts'

const PROGRAM = 'skill-desk'
const HELP = `${describeVerbs(PROGRAM, Object.keys(VERBS))}

Every verb takes --json. DSH_HOME and DSH_AGENTS_HOME are honoured.
Exit 0 on success, 1 on a refusal or a found error, 2 on wrong usage.`

function print(stream: NodeJS.WriteStream, text: string, exitCode: number): void {
  process.exitCode = exitCode
  // A reader such as `head` may close the pipe early.
  stream.on('error', (error) => {
    if (errnoOf(error) !== 'EPIPE') throw error
  })
  if (text) stream.write(text.endsWith('\n') ? text : `${text}\n`)
}

async function main([name = '', ...words]: string[]): Promise<void> {
  if (name === '--version' || name === '-v') return print(process.stdout, VERSION, 0)
  if (['help', '--help', '-h'].includes(name)) return print(process.stdout, HELP, 0)
  if (!isVerb(name)) return print(process.stderr, `${name ? `Unknown command "${showControls(name)}".\n\n` : ''}${HELP}`, 2)
  if (words.includes('--help') || words.includes('-h')) return print(process.stdout, describeVerbs(PROGRAM, [name]), 0)
  try {
    const { printed, failed } = await runVerb(VERBS[name], CLI_VERBS[name], words, { desk: locateDesk(), cwd: process.cwd() })
    print(process.stdout, printed, failed ? 1 : 0)
  } catch (error) {
    const message = showControls(messageOf(error))
    if (error instanceof UsageError) print(process.stderr, `${message}\n\n${describeVerbs(PROGRAM, [name])}`, 2)
    else print(process.stderr, message, 1)
  }
}

void main(process.argv.slice(2))
