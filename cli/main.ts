import { existsSync } from 'node:fs'
import module from 'node:module'
import { errnoOf, messageOf } from '../core/base/refusal.ts'
import { VERSION } from '../core/base/version.ts'
import { listSetAsideByThisProcess } from '../core/store/damaged.ts'
import { type Desk, locateDesk, statePath } from '../core/store/desk.ts'
import { showControls } from './run-words.ts'
import { describeVerbs, isVerb, runVerb, VERBS } from './table.ts'
import { describeDamage, UsageError } from './verbs/command.ts'

const PROGRAM = 'skill-desk'
const HELP = `${describeVerbs(PROGRAM, Object.keys(VERBS))}

Every verb takes --json. DSH_HOME and DSH_AGENTS_HOME are honoured.
Exit 0 on success, 1 on a refusal or a found error, 2 on wrong usage.`

function print(stream: NodeJS.WriteStream, text: string, exitCode: number): void {
  process.exitCode = exitCode
  if (!text) return
  // A reader such as `head` may close the pipe early.
  stream.on('error', (error) => {
    if (errnoOf(error) !== 'EPIPE') throw error
  })
  stream.write(text.endsWith('\n') ? text : `${text}\n`)
}

async function main([name = '', ...words]: string[]): Promise<void> {
  if (name === '--version' || name === '-v') return print(process.stdout, VERSION, 0)
  if (['help', '--help', '-h'].includes(name)) return print(process.stdout, HELP, 0)
  if (!isVerb(name)) return print(process.stderr, `${name ? `Unknown command "${showControls(name)}".\n\n` : ''}${HELP}`, 2)
  if (words.includes('--help') || words.includes('-h')) return print(process.stdout, describeVerbs(PROGRAM, [name]), 0)
  const { stream, text, exitCode } = await answer(name, words)
  print(stream, text, exitCode)
  const unmentioned = listSetAsideByThisProcess().filter((path) => !text.includes(path))
  if (unmentioned.length > 0) print(process.stderr, showControls(unmentioned.map(describeDamage).join('\n')), exitCode)
}

/** Saves about a sixth of a short command's time, from Node 22 on. A command that only reads must not create the state folder. */
function keepCompiledCode(desk: Desk): void {
  if (existsSync(statePath(desk, 'format.json'))) module.enableCompileCache?.(statePath(desk, 'cache', 'code'))
}

async function answer(name: string, words: string[]): Promise<{ stream: NodeJS.WriteStream; text: string; exitCode: number }> {
  try {
    const desk = locateDesk()
    keepCompiledCode(desk)
    const { printed, failed } = await runVerb(name, words, { desk, cwd: process.cwd() })
    return { stream: process.stdout, text: printed, exitCode: failed ? 1 : 0 }
  } catch (error) {
    const isUsage = error instanceof UsageError
    const text = showControls(messageOf(error)) + (isUsage ? `\n\n${describeVerbs(PROGRAM, [name])}` : '')
    return { stream: process.stderr, text, exitCode: isUsage ? 2 : 1 }
  }
}

void main(process.argv.slice(2))
