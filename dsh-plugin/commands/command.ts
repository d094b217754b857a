import type { Desk } from '../../core/state/desk.ts'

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

/** Gives a verb's code, which is loaded only when it runs. */
export type Load = () => Promise<(invocation: Invocation) => Output | Promise<Output>>

/** The command line is wrong: exit 2. */
export class UsageError extends Error {}

export function describeDamage(path: string): string {
  return `A damaged state file was set aside: ${path}`
}
