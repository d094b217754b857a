import * as z from 'zod/mini'
import { Hash } from '../../base/hash.ts'
import { listDamagedFiles } from '../damaged.ts'
import { type Desk, statePath } from '../desk.ts'
import { listFolder } from '../files.ts'
import { Id } from '../ids.ts'
import { AbsolutePath, readState } from '../state-file.ts'

/** What stands at a path: a file, a link, or nothing. A file without `mode` gets the user's defaults. */
const FileState = z.union([
  z.strictObject({ hash: Hash, mode: z.optional(z.int()) }),
  z.strictObject({ link: z.string() }),
  z.null(),
])
export type FileState = z.infer<typeof FileState>

const FileChange = z.strictObject({
  path: AbsolutePath,
  before: FileState,
  after: FileState,
  /** The skill or candidate whose content this is, for Purge. */
  owner: z.optional(Id),
  /** A state file that other operations also edit: Undo reverses only the fields that still are as it left them. */
  shared: z.optional(z.literal(true)),
})
export type FileChange = z.infer<typeof FileChange>

/** What an entry did to one skill. `before` and `after` name stored texts of its SKILL.md. */
const SkillChange = z.strictObject({
  id: Id,
  name: z.string(),
  path: AbsolutePath,
  from: z.optional(z.strictObject({ path: AbsolutePath })),
  before: z.nullable(Hash),
  after: z.nullable(Hash),
})
export type SkillChange = z.infer<typeof SkillChange>

/** A folder that writing files alone would not bring about: an empty or a private one. `name` is relative to the skill's folder. */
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
    'undo',
  ]),
  /** The names of what it concerns, for a person. */
  subject: z.string(),
  candidateId: z.optional(Id),
  sessionId: z.optional(z.string()),
  undoes: z.optional(z.int()),
  skills: z.array(SkillChange),
  files: z.array(FileChange),
  /** Folders to remove once they hold no file, and to complete with `kept` while they hold one. */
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

/** An entry that was set aside keeps its number, since records may name it and the person may put it back. */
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

/** Newest first, read as far as the caller iterates. */
export function* readJournal(desk: Desk): Generator<PastEntry> {
  const undone = new Set<number>()
  for (const id of listEntryIds(desk).reverse()) {
    const entry = readEntry(desk, id)
    if (!entry) continue
    if (entry.undoes !== undefined) undone.add(entry.undoes)
    yield { ...entry, undone: undone.has(id) }
  }
}
