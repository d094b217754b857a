import { createHash } from 'node:crypto'
import * as z from 'zod/mini'

export const Hash = z.string().check(z.regex(/^[0-9a-f]{64}$/))

export function hashOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex')
}
