import { statSync } from 'node:fs'
import * as z from 'zod/mini'
import { collectInSlices, flatMapInSlices } from '../../base/slices.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { Id, ID_NAME } from '../../store/ids.ts'
import type { ChangeSet } from '../../store/journal/change-set.ts'
import { transact } from '../../store/journal/transaction.ts'
import { AbsolutePath, readState, writeState } from '../../store/state-file.ts'
import { ImportedVersion } from './imported.ts'
import { pathFinder } from './links.ts'
import { rootContaining } from './locate.ts'
import { followProject, inSameProject, noteProject } from './projects.ts'
import { keyFinder } from './record-keys.ts'
import { CodeHashes, isSameCode } from './skill-code.ts'

const EARLIER_CODE_KEPT = 3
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
  /** The version that was last imported, before any edit by the person. The next import is merged against it. */
  imported: z.optional(ImportedVersion),
  /** Where a disabled skill goes back to. */
  disabledFrom: z.optional(z.strictObject({ path: AbsolutePath })),
})
export type SkillRecord = z.infer<typeof SkillRecord>

/** A skill that we never changed has a blank record, with an id made from its path. */
export function readRecord(desk: Desk, path: string): SkillRecord {
  return recordAt(desk, keyOf(desk, path), path)
}

/** Makes a `readRecord` for many skills. It lists the records once, and reads the disk only for skills that have one. */
export function recordReader(desk: Desk): (path: string) => SkillRecord {
  const stored = new Set(listFolder(statePath(desk, 'records')))
  const keysOf = keyFinder(desk)
  return (path) => {
    const keys = keysOf(path)
    return keys.some((key) => stored.has(`${key}.json`))
      ? recordAt(desk, newestKey(desk, keys), path)
      : blankRecord(path, keys[0]!)
  }
}

/** The stored records, under every path that their skills have in the user roots and in these projects. */
export async function readRecordsByPath(desk: Desk, projects: string[]): Promise<Map<string, SkillRecord>> {
  const [pathsOf, keysOf, read] = [pathFinder(desk), keyFinder(desk), recordReader(desk)]
  const entries = await flatMapInSlices(await collectInSlices(listRecords(desk)), (record): [string, SkillRecord][] => {
    const isUserSkill = rootContaining(desk, record.path)?.project === undefined
    if (isUserSkill && keysOf(record.path).length === 1) return [[record.path, record]]
    const here = projects.flatMap((project) => inSameProject(desk, record.path, [project]) ?? [])
    return [record.path, ...here].flatMap(pathsOf).map((path) => [path, read(path)])
  })
  return new Map(entries)
}

export function* listRecords(desk: Desk): Generator<SkillRecord> {
  for (const name of listFolder(statePath(desk, 'records'), ID_NAME)) {
    const record = readState(desk, statePath(desk, 'records', name), SkillRecord)
    if (record) yield record
  }
}

/** The current path of a skill, given its id and an earlier path. */
export function currentPathOf(desk: Desk, { id, path }: { id: string; path: string }): string | undefined {
  const isAt = (each: string): boolean => readRecord(desk, each).id === id
  if (isAt(followProject(desk, path))) return followProject(desk, path)
  const project = rootContaining(desk, followProject(desk, path))?.project
  for (const record of listRecords(desk)) {
    if (record.id !== id) continue
    return inSameProject(desk, record.path, project === undefined ? [] : [project]) ?? followProject(desk, record.path)
  }
  return undefined
}

/** Writes a record outside the journal. Call inside `transact`. */
export function writeRecord(desk: Desk, record: SkillRecord): void {
  const project = rootContaining(desk, record.path)?.project
  if (project !== undefined) noteProject(desk, project)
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

function recordAt(desk: Desk, key: string, path: string): SkillRecord {
  return { ...(readState(desk, recordPath(desk, key), SkillRecord) ?? blankRecord(path, key)), path }
}

function keyOf(desk: Desk, path: string): string {
  return newestKey(desk, keyFinder(desk)(path))
}

/** A skill may have had a record under two of its paths before they were linked. The one that was written last counts. */
function newestKey(desk: Desk, keys: string[]): string {
  const writtenAt = (key: string): number => statSync(recordPath(desk, key), { throwIfNoEntry: false })?.mtimeMs ?? 0
  return keys.reduce((newest, key) => (writtenAt(key) > writtenAt(newest) ? key : newest))
}

function recordPath(desk: Desk, key: string): string {
  return statePath(desk, 'records', `${key}.json`)
}
