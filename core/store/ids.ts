import * as z from 'zod/mini'

/** An id that we made. It is safe as a file name. */
export const Id = z.string().check(z.regex(/^[0-9a-f]{8,32}$/))

/** Matches a file or folder name that is an id, a number or a hash. */
export const ID_NAME = /^[0-9a-f]+(?:\.\d+)?(?:\.json)?$/

export function newId(): string {
  // The global `crypto` loads on first use. An import would slow every start of `check`.
  return Buffer.from(crypto.getRandomValues(new Uint8Array(5))).toString('hex')
}

export function isId(text: string): boolean {
  return Id.safeParse(text).success
}
