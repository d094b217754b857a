import { join } from 'node:path'
import * as z from 'zod/mini'
import { readIfPresent } from '../state/files.ts'
import { Hash, hashOf } from '../state/hash.ts'

export const HOST_CODE_FILE = 'plugin.js'
export const CLIENT_CODE_FILE = 'plugin.client.js'

/** Names the exact code of a tool skill. Once approved, each hash is also a stored blob. */
export const CodeHashes = z.strictObject({ host: Hash, client: z.optional(Hash) })
export type CodeHashes = z.infer<typeof CodeHashes>

export interface SkillCode {
  host: Buffer
  client: Buffer | undefined
  hashes: CodeHashes
}

/** The code beside a SKILL.md, read once so that what is hashed is what is run. */
export function readSkillCode(folder: string | undefined): SkillCode | undefined {
  const host = folder === undefined ? undefined : readIfPresent(join(folder, HOST_CODE_FILE))
  if (folder === undefined || !host) return undefined
  const client = readIfPresent(join(folder, CLIENT_CODE_FILE))
  return { host, client, hashes: { host: hashOf(host), client: client && hashOf(client) } }
}

export function isSameCode(a: CodeHashes | undefined, b: CodeHashes | undefined): boolean {
  return a !== undefined && a.host === b?.host && a.client === b.client
}
