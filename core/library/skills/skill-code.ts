import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { Hash, hashOf } from '../../base/hash.ts'
import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'

export const HOST_CODE_FILE = 'plugin.js'
export const CLIENT_CODE_FILE = 'plugin.client.js'

/** Identifies the exact code of a tool skill. After approval, each hash also names a stored blob. */
export const CodeHashes = z.strictObject({ host: Hash, client: z.optional(Hash) })
export type CodeHashes = z.infer<typeof CodeHashes>

export interface SkillCode {
  host: Buffer
  client: Buffer | undefined
  hashes: CodeHashes
}

/** Reads the code beside a SKILL.md once, so that the bytes that are hashed are the bytes that run. */
export function readSkillCode(folder: string | undefined): SkillCode | undefined {
  const host = folder === undefined ? undefined : readCodeFile(join(folder, HOST_CODE_FILE))
  if (folder === undefined || !host) return undefined
  const client = readCodeFile(join(folder, CLIENT_CODE_FILE))
  return { host, client, hashes: { host: hashOf(host), client: client && hashOf(client) } }
}

/** A cloned project may put a pipe or a device where the code should be. */
function readCodeFile(path: string): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isFile()) return undefined
  if (stats.size > MAX_SKILL_BYTES) throw new Refusal('limit', t('{0} is larger than the 2 MB limit for a skill’s code.', path))
  return readFileSync(path)
}

export function isSameCode(a: CodeHashes | undefined, b: CodeHashes | undefined): boolean {
  return a !== undefined && a.host === b?.host && a.client === b.client
}
