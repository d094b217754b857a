import { existsSync } from 'node:fs'
import * as z from 'zod/mini'
import { hashOf } from '../../base/hash.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { Id, ID_NAME } from '../../store/ids.ts'
import type { ChangeSet } from '../../store/journal/change-set.ts'
import { transact } from '../../store/journal/transaction.ts'
import { toStoredPath } from '../../store/paths.ts'
import { AbsolutePath, readState, writeState } from '../../store/state-file.ts'
import { CodeHashes, isSameCode } from './skill-code.ts'

const EARLIER_CODE_KEPT = 3
/** Caches record keys by path. Hosts often ask for the records of a whole library, and each key costs a hash. */
const keys = new WeakMap<Desk, Map<string, string>>()

const Parent = z.strictObject({
  id: Id,
  name: z.string(),
  relation: z.enum(['derived', 'copy', 'merge', 'split', 'replace', 'compose']),
})
export type Parent = z.infer<typeof Parent>

/** What we know of the skill at a path, beyond its files. It lives outside the workspace, where the agent cannot write. */
export const SkillRecord = z.strictObject({
  path: AbsolutePath,
  /** Stays the same through moves and renames. History and uses refer to it. */
  id: Id,
  /** Shared by a skill and all that descend from it. */
  lineage: Id,
  parents: z.optional(z.array(Parent)),
  /** The accepted candidate that created the skill. */
  origin: z.optional(
    z.strictObject({
      candidateId: Id,
      at: z.iso.datetime(),
      sessionId: z.optional(z.string()),
      task: z.optional(z.string()),
    }),
  ),
  pinned: z.optional(z.boolean()),
  loadWhenRelevant: z.optional(z.boolean()),
  approvedCode: z.optional(CodeHashes),
  /** Code that was approved before, newest first, to fall back on when the newest fails to start. */
  earlierCode: z.optional(z.array(CodeHashes)),
  /** Set while the file holds text that the agent wrote itself: the journal entry of its first such write. */
  unreviewedSince: z.optional(z.int()),
  /** Where a disabled skill goes back to. */
  disabledFrom: z.optional(z.strictObject({ path: AbsolutePath })),
})
export type SkillRecord = z.infer<typeof SkillRecord>

/** A skill that we never changed has a blank record, with an id made from its path. */
export function readRecord(desk: Desk, path: string): SkillRecord {
  const key = keyOf(desk, path)
  return readState(desk, recordPath(desk, key), SkillRecord) ?? blankRecord(path, key)
}

/** Makes a `readRecord` for many skills. It lists the records once, and reads the disk only for skills that have one. */
export function recordReader(desk: Desk): (path: string) => SkillRecord {
  const stored = new Set(listFolder(statePath(desk, 'records')))
  return (path) => {
    const key = keyOf(desk, path)
    return stored.has(`${key}.json`) ? readRecord(desk, path) : blankRecord(path, key)
  }
}

export function* listRecords(desk: Desk): Generator<SkillRecord> {
  for (const name of listFolder(statePath(desk, 'records'), ID_NAME)) {
    const record = readState(desk, statePath(desk, 'records', name), SkillRecord)
    if (record) yield record
  }
}

/** The current path of a skill, given its id and an earlier path. */
export function currentPathOf(desk: Desk, { id, path }: { id: string; path: string }): string | undefined {
  if (readRecord(desk, path).id === id) return path
  for (const record of listRecords(desk)) if (record.id === id) return record.path
  return undefined
}

/** Writes a record outside the journal. Call inside `transact`. */
export function writeRecord(desk: Desk, record: SkillRecord): void {
  writeState(desk, recordPath(desk, keyOf(desk, record.path)), record)
}

export function markSkill(desk: Desk, path: string, marks: Pick<SkillRecord, 'pinned' | 'loadWhenRelevant'>): Promise<void> {
  return transact(desk, () => writeRecord(desk, { ...readRecord(desk, path), ...marks }))
}

export function stageRecord(changes: ChangeSet, record: SkillRecord): void {
  // Undo reverts field by field, so even a blank record must be on disk before the change.
  writeRecord(changes.desk, readRecord(changes.desk, record.path))
  changes.writeState(recordPath(changes.desk, keyOf(changes.desk, record.path)), record, { owner: record.id, shared: true })
}

export function withApprovedCode(record: SkillRecord, code: CodeHashes): SkillRecord {
  const earlier = [record.approvedCode ?? [], record.earlierCode ?? []].flat().filter((other) => !isSameCode(other, code))
  return { ...record, approvedCode: code, earlierCode: earlier.length ? earlier.slice(0, EARLIER_CODE_KEPT) : undefined }
}

/** The part of a record that is kept after its skill is removed. Marks and approvals must not pass to the next skill. */
export function withoutMarks({ path, id, lineage, parents, origin }: SkillRecord): SkillRecord {
  return { path, id, lineage, parents, origin }
}

export function blankRecord(path: string, id: string): SkillRecord {
  return { path, id, lineage: id }
}

function keyOf(desk: Desk, path: string): string {
  const known = keys.get(desk) ?? new Map<string, string>()
  const key = known.get(path) ?? makeKey(desk, path)
  keys.set(desk, known.set(path, key))
  return key
}

function makeKey(desk: Desk, path: string): string {
  const keyFor = (spelling: string): string => hashOf(spelling).slice(0, 16)
  // On Windows, release 0.1.0 made keys from VS Code's lowercase drive letter. Such a record keeps its key.
  const editorKey = /^[A-Za-z]:/.test(path) && keyFor(path.charAt(0).toLowerCase() + path.slice(1))
  return editorKey && existsSync(recordPath(desk, editorKey)) ? editorKey : keyFor(toStoredPath(desk, path))
}

function recordPath(desk: Desk, key: string): string {
  return statePath(desk, 'records', `${key}.json`)
}
