import { randomBytes } from 'node:crypto'
import * as z from 'zod/mini'

/** An id that we made. It is safe as a file name. */
export const Id = z.string().check(z.regex(/^[0-9a-f]{8,32}$/))

export function newId(): string {
  return randomBytes(5).toString('hex')
}

export function isId(text: string): boolean {
  return Id.safeParse(text).success
}
