import { Refusal, type RefusalCode } from '../../core/base/refusal.ts'
import type { Desk } from '../../core/store/desk.ts'

export interface Invocation {
  desk: Desk
  /** The positional arguments. Their number has already been checked against the verb table. */
  args: string[]
  /** The flags that take a value. */
  values: Record<string, string | undefined>
  /** The given flags that take no value. */
  switches: Set<string>
  cwd: string
  /** Set if the verb runs as a slash command in a DSH session. */
  sessionId?: string | undefined
}

export interface Output {
  /** The output for a person. Control characters are escaped before printing. */
  text: string
  /** What `--json` prints. */
  data: unknown
  /** The verb found an error, so the exit code is 1. To refuse, a verb throws a `Refusal` instead. */
  failed?: boolean
}

export interface Verb {
  summary: string
  /** The words that follow the verb: how the help shows them, and how many there may be. */
  args?: { usage: string; fewest: number; most: number }
  /** Maps each flag to its value's placeholder in the help, or to '' if it takes no value. Every verb also takes `--json`. */
  flags?: Record<string, string>
  /** The verb is also a slash command. The agent can run slash commands, so the verb must not change a skill by default. */
  inChat?: true
  /** The verb runs even if Skill Desk's state cannot be opened. */
  stateless?: true
  /** The verb's code is loaded only when it runs. */
  load: () => Promise<(invocation: Invocation) => Output | Promise<Output>>
}

/** The command line is wrong: exit 2. */
export class UsageError extends Error {}

export function describeDamage(path: string): string {
  return `A damaged state file was set aside: ${path}`
}

export const SECRETS_ADVICE = 'Take it out, or confirm with --allow-secrets.'

/** Returns a `catch` handler that appends advice, such as the flag to add, to a refusal's message. */
export function withAdvice(advice: Partial<Record<RefusalCode, string>>): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal && advice[error.code]
      ? new Refusal(error.code, `${error.message} ${advice[error.code]}`)
      : error
  }
}
