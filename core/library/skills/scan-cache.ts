import { readFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { hashOf } from '../../base/hash.ts'
import { VERSION } from '../../base/version.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { PRIVATE_FILE, writeAtomically } from '../../store/files.ts'
import { checkFormat } from '../../store/format.ts'
import type { SkillFields } from '../../text/front-matter/skill-file.ts'
import type { Root } from './roots.ts'
import type { Skill } from './skill.ts'

/** The fields that a skill file had when it had this stamp. */
export interface Summary {
  stamp: string
  fields: SkillFields
}

/** Reading fewer files than this costs less than reading or writing the cache. */
export const WORTH_CACHING = 100
const SUMMARIES_A_LINE = 500
const HASH_LENGTH = 64

/**
 * Reads the cached summaries of a root's skills, by path. The file holds a hash, the release number and lines of JSON. A file
 * that is damaged or from another release is ignored. Yields between lines, so that it can run in slices.
 */
export function* readSummaries(desk: Desk, root: Root): Generator<undefined, Map<string, Summary>> {
  const summaries = new Map<string, Summary>()
  const content = readIntact(cachePath(desk, root))
  for (let start = VERSION.length + 1; content && start < content.length; yield) {
    const end = content.indexOf('\n', start)
    for (const [path, summary] of JSON.parse(content.toString('utf8', start, end)) as [string, Summary][])
      summaries.set(path, summary)
    start = end + 1
  }
  return summaries
}

export function* writeSummaries(desk: Desk, root: Root, skills: Skill[]): Generator<undefined> {
  const lines = [Buffer.from(`${VERSION}\n`)]
  for (let start = 0; start < skills.length; start += SUMMARIES_A_LINE, yield) {
    const kept = skills.slice(start, start + SUMMARIES_A_LINE).filter(({ fields }) => fields && survivesJson(fields.metadata))
    lines.push(Buffer.from(`${JSON.stringify(kept.map(({ path, stamp, fields }) => [path, { stamp, fields }]))}\n`))
  }
  const content = Buffer.concat(lines)
  try {
    checkFormat(desk)
    const file = Buffer.concat([Buffer.from(hashOf(content)), content])
    writeAtomically(cachePath(desk, root), file, { mode: PRIVATE_FILE, durable: false })
  } catch {
    // The cache only saves time, and state of a newer format stays untouched.
  }
}

function readIntact(path: string): Buffer | undefined {
  try {
    const file = readFileSync(path)
    const content = file.subarray(HASH_LENGTH)
    const isIntact = file.toString('latin1', 0, HASH_LENGTH + VERSION.length + 1) === `${hashOf(content)}${VERSION}\n`
    return isIntact ? content : undefined
  } catch {
    return undefined // The cache is missing or unreadable, so the skill files are read instead.
  }
}

/** YAML has values that JSON lacks, such as `.inf`. */
function survivesJson(value: unknown): boolean {
  return value === undefined || isDeepStrictEqual(value, JSON.parse(JSON.stringify(value)))
}

function cachePath(desk: Desk, root: Root): string {
  return statePath(desk, 'cache', 'scans', hashOf(root.path).slice(0, 16))
}
