import { Refusal, type RefusalCode } from '../../core/base/refusal.ts'
import type { Desk } from '../../core/store/desk.ts'

export interface Invocation {
  desk: Desk
  /** The words after the verb, already counted against the table. */
  args: string[]
  /** The flags that take a value. */
  values: Record<string, string | undefined>
  /** The flags that take none and were given. */
  switches: Set<string>
  cwd: string
  /** Set when it runs as a slash command in that DSH session. */
  sessionId?: string | undefined
}

export interface Output {
  /** For a person. Control characters are made visible before it is printed. */
  text: string
  /** What `--json` prints. */
  data: unknown
  /** Exit 1, for a found error. A refusal is thrown instead. */
  failed?: boolean
}

export interface Verb {
  summary: string
  /** The words that follow the verb: how the help shows them, and how many there may be. */
  args?: { usage: string; fewest: number; most: number }
  /** For each flag, how the help shows its value. That is empty for a flag that takes none. Every verb also takes `--json`. */
  flags?: Record<string, string>
  /** `/skill-desk` offers it too. The agent can run slash commands, so such a verb must not change a skill by default. */
  inChat?: true
  /** It runs even where Skill Desk's state cannot be opened. */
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

/** For `catch`: adds to a refusal the flag that answers it. */
export function withAdvice(advice: Partial<Record<RefusalCode, string>>): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal && advice[error.code]
      ? new Refusal(error.code, `${error.message} ${advice[error.code]}`)
      : error
  }
}
