import * as z from 'zod/mini'
import { Hash } from '../../base/hash.ts'
import { listDamagedFiles } from '../damaged.ts'
import { type Desk, statePath } from '../desk.ts'
import { listFolder } from '../files.ts'
import { Id } from '../ids.ts'
import { AbsolutePath, readState } from '../state-file.ts'

/** The state of a path: a file, a link, or nothing. A file without `mode` gets the user's default permissions. */
export const PresentFile = z.union([
  z.strictObject({ hash: Hash, mode: z.optional(z.int()) }),
  z.strictObject({ link: z.string() }),
])
const FileState = z.nullable(PresentFile)
export type FileState = z.infer<typeof FileState>

const FileChange = z.strictObject({
  path: AbsolutePath,
  before: FileState,
  after: FileState,
  /** The skill or candidate that owns this content. Purge uses it. */
  owner: z.optional(Id),
  /** Marks a state file that other operations also edit. Undo reverts only the fields that have not changed since. */
  shared: z.optional(z.literal(true)),
})
export type FileChange = z.infer<typeof FileChange>

/** What a journal entry did to one skill. `before` and `after` are the hashes of its stored SKILL.md texts. */
const SkillChange = z.strictObject({
  id: Id,
  name: z.string(),
  path: AbsolutePath,
  from: z.optional(z.strictObject({ path: AbsolutePath })),
  before: z.nullable(Hash),
  after: z.nullable(Hash),
  /** The stored lists of its other files. A list is absent if it is not known, as in the entries of release 0.1.0. */
  filesBefore: z.optional(Hash),
  filesAfter: z.optional(Hash),
})
export type SkillChange = z.infer<typeof SkillChange>

/** A local file or folder that was moved as it is. The journal never holds its content. */
const LocalMove = z.strictObject({
  from: z.strictObject({ path: AbsolutePath }),
  to: z.strictObject({ path: AbsolutePath }),
  owner: Id,
})
export type LocalMove = z.infer<typeof LocalMove>

/** An empty or private folder, which writing the files would not recreate. `name` is relative to the skill's folder. */
const KeptFolder = z.strictObject({ name: z.string(), mode: z.int() })
export type KeptFolder = z.infer<typeof KeptFolder>

export const JournalEntry = z.strictObject({
  id: z.int(),
  at: z.iso.datetime(),
  action: z.enum([
    'accept',
    'reject',
    'restore-candidate',
    'restore-version',
    'move',
    'rename',
    'delete',
    'disable',
    'enable',
    'create',
    'repair',
    'approve-code',
    'reject-code',
    'agent-write',
    'edit',
    'undo',
  ]),
  /** The names of the affected skills or candidates, for display. */
  subject: z.string(),
  candidateId: z.optional(Id),
  sessionId: z.optional(z.string()),
  undoes: z.optional(z.int()),
  skills: z.array(SkillChange),
  files: z.array(FileChange),
  moves: z.optional(z.array(LocalMove)),
  /** Each folder is removed if it holds no file. Otherwise its `kept` folders are created. */
  folders: z.array(z.strictObject({ path: AbsolutePath, kept: z.optional(z.array(KeptFolder)) })),
})
export type JournalEntry = z.infer<typeof JournalEntry>

export function entryPath(desk: Desk, id: number): string {
  return statePath(desk, 'journal', `${String(id).padStart(8, '0')}.json`)
}

/** Oldest first. */
export function listEntryIds(desk: Desk): number[] {
  return listFolder(statePath(desk, 'journal'), /^\d{8}\.json$/).map((name) => parseInt(name, 10))
}

/** The id of a damaged entry is not reused: records may refer to it, and the person may put the entry back. */
export function nextEntryId(desk: Desk): number {
  const setAside = listDamagedFiles(desk).map((path) => Number(/-journal-(\d+)\.json$/.exec(path)?.[1] ?? 0))
  return setAside.reduce((a, b) => Math.max(a, b), listEntryIds(desk).at(-1) ?? 0) + 1
}

export function readEntry(desk: Desk, id: number): JournalEntry | undefined {
  return readState(desk, entryPath(desk, id), JournalEntry)
}

export interface PastEntry extends JournalEntry {
  undone: boolean
}

/** Yields the entries lazily, newest first. */
export function* readJournal(desk: Desk): Generator<PastEntry> {
  const undone = new Set<number>()
  for (const id of listEntryIds(desk).reverse()) {
    const entry = readEntry(desk, id)
    if (!entry) continue
    if (entry.undoes !== undefined) undone.add(entry.undoes)
    yield { ...entry, undone: undone.has(id) }
  }
}
