import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { messageOf, Refusal } from '../../base/refusal.ts'
import type { Desk } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { type ParsedSkill, parseSkill, type SkillFields } from '../../text/front-matter/skill-file.ts'
import { tooLarge } from '../../text/front-matter/skill-source.ts'
import { ownFolderOf, rootOfSkill } from './locate.ts'
import type { Root } from './roots.ts'
import type { Summary } from './scan-cache.ts'

/** A skill file in a root, whether or not DSH loads it. It holds no body: use `readSkillFile`. */
export interface Skill {
  path: string
  root: Root
  /** Absent for a flat skill. */
  folder: string | undefined
  /** For a broken skill: its declared name if that is readable, or else the name of its folder or file. */
  name: string
  description: string
  /** Absent if DSH does not load the skill. */
  fields: SkillFields | undefined
  /** Why DSH does not load the skill. */
  error: { code: string; message: string } | undefined
  bytes: number
  modifiedAt: number
  /** Changes whenever the file does. */
  stamp: string
}

/** File times are coarse: a file this fresh could change again under the same stamp. */
const UNSETTLED_MS = 20
const known = new Map<string, Skill>()

/** The skill at `path`, or `undefined` if there is no file. The file is not read if its stamp matches the cache or `summary`. */
export function skillAt(path: string, root: Root, summary?: Summary): Skill | undefined {
  const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }))
  if (!stats?.isFile()) {
    known.delete(path)
    return undefined
  }
  const isSettled = Math.abs(Date.now() - stats.ctimeMs) > UNSETTLED_MS
  const stamp = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}${isSettled ? '' : `:${performance.now()}`}`
  const cached = known.get(path)
  if (cached?.stamp === stamp && cached.root.source === root.source) return cached
  const folder = ownFolderOf(path, root)
  const { name, description, fields, error } =
    summary?.stamp === stamp ? contentOf(summary.fields) : readContent(path, stats.size, basename(folder ?? path, '.md'))
  const skill = { path, root, folder, name, description, fields, error, bytes: stats.size, modifiedAt: stats.mtimeMs, stamp }
  known.set(path, skill)
  return skill
}

export function requireSkill(desk: Desk, path: string): Skill {
  const skill = skillAt(path, rootOfSkill(desk, path))
  if (!skill) throw new Refusal('not-found', t('There is no skill at {0}.', path))
  return skill
}

/** Reads a SKILL.md. A file over the size limit is refused without being read. */
export function readSkillFile(path: string): Buffer {
  const stats = statSync(path)
  if (!stats.isFile()) throw new Refusal('invalid', t('{0} is not a plain file.', path))
  checkSkillSize(path, stats.size)
  return readFileSync(path)
}

export function checkSkillSize(label: string, bytes: number): void {
  if (bytes > MAX_SKILL_BYTES) throw tooLargeRefusal(label)
}

export function tooLargeRefusal(label: string): Refusal {
  return new Refusal('limit', t('{0} is larger than the 2 MB limit for a SKILL.md.', label))
}

type Content = Pick<Skill, 'name' | 'description' | 'fields' | 'error'>

function contentOf(fields: SkillFields): Content {
  return { name: fields.name, description: fields.description, fields, error: undefined }
}

function readContent(path: string, bytes: number, nameOnDisk: string): Content {
  try {
    const parsed: ParsedSkill = bytes > MAX_SKILL_BYTES ? { loads: false, error: tooLarge() } : parseSkill(readFileSync(path))
    if (parsed.loads) return contentOf(parsed.fields)
    const { name = nameOnDisk, description = '', error } = parsed
    // The copy matters: a slice of a string keeps the whole file's text in memory.
    return structuredClone({ name, description, fields: undefined, error: { code: error.code, message: error.message } })
  } catch (error) {
    return { name: nameOnDisk, description: '', fields: undefined, error: { code: 'file.unreadable', message: messageOf(error) } }
  }
}
