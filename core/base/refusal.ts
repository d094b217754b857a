export type RefusalCode =
  | 'busy'
  | 'changed'
  | 'conflict'
  | 'damaged'
  | 'holds-secret'
  | 'invalid'
  | 'limit'
  | 'name-taken'
  | 'needs-approval'
  | 'needs-shelf'
  | 'newer-format'
  | 'no-cases'
  | 'not-found'
  | 'pinned'
  | 'read-only'
  | 'settled'
  | 'write-failed'

/** An operation was declined and nothing changed. The message is ready to show to a person. */
export class Refusal extends Error {
  readonly code: RefusalCode

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.name = 'Refusal'
    this.code = code
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code
}
