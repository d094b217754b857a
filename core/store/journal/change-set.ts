import { lstatSync } from 'node:fs'
import { storeBlob } from '../blobs.ts'
import type { Desk } from '../desk.ts'
import { isPresent, PRIVATE_FILE, unlessMissing } from '../files.ts'
import { encodeState } from '../state-file.ts'
import type { FileChange, FileState, JournalEntry, KeptFolder, LocalMove, SkillChange } from './entry.ts'
import { listFilesBelow, readFileState } from './file-state.ts'
import { applyEntry, type NewEntry } from './transaction.ts'

export type EntryHeading = Omit<NewEntry, 'skills' | 'files' | 'moves' | 'folders'>

/** Gathers the file changes of one operation, inside `transact`. No file changes until `commit`. A later change to a path replaces an earlier one. */
export class ChangeSet {
  readonly desk: Desk
  private readonly files = new Map<string, FileChange>()
  private readonly folders = new Map<string, KeptFolder[] | undefined>()
  private readonly moves = new Map<string, LocalMove>()
  private readonly skills: SkillChange[] = []

  constructor(desk: Desk) {
    this.desk = desk
  }

  /** Returns the current state of `path`, and stores its content as a blob. */
  capture(path: string): FileState {
    return this.emptiesFolder(path) ? null : readFileState(path, (content) => storeBlob(this.desk, content))
  }

  /** Whether `path` is a folder from which this change removes every file. A file can then take its place. */
  emptiesFolder(path: string): boolean {
    const isFolder = unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }))?.isDirectory() === true
    return isFolder && listFilesBelow(path).every((file) => this.files.get(file)?.after === null)
  }

  put(path: string, after: FileState, tags: Pick<FileChange, 'owner' | 'shared'>): void {
    this.files.set(path, { path, before: this.files.get(path)?.before ?? this.capture(path), after, ...tags })
  }

  /** Returns the content's hash. Without `mode`, an existing file keeps its permissions. */
  write(path: string, content: string | Uint8Array, owner: string, mode?: number): string {
    const before = this.capture(path)
    const hash = storeBlob(this.desk, content)
    this.put(path, { hash, mode: mode ?? (before && 'hash' in before ? before.mode : undefined) }, { owner })
    return hash
  }

  remove(path: string, owner: string): void {
    this.put(path, null, { owner })
  }

  /** Moves a local file or folder without storing it. Nothing happens if it is gone, or if its new place is taken. */
  move(from: string, to: string, owner: string): void {
    const isTaken = isPresent(to) || this.files.has(to) || [...this.moves.values()].some((other) => other.to.path === to)
    if (isPresent(from) && !isTaken && !this.has(from)) this.moves.set(from, { from: { path: from }, to: { path: to }, owner })
  }

  /** Whether this change writes, removes or moves `path`. */
  has(path: string): boolean {
    return this.files.has(path) || this.moves.has(path)
  }

  listFiles(): FileChange[] {
    return [...this.files.values()]
  }

  writeState(path: string, value: object, tags: Pick<FileChange, 'owner' | 'shared'>): void {
    this.put(path, { hash: storeBlob(this.desk, encodeState(this.desk, value)), mode: PRIVATE_FILE }, tags)
  }

  /** Removes `folder` if this change, or its undo, leaves no file in it. Otherwise the `kept` folders are created in it. */
  pruneWhenEmpty(folder: string, kept?: KeptFolder[]): void {
    this.folders.set(folder, kept?.length ? kept : this.folders.get(folder))
  }

  /** Adds a line to a skill's history. */
  noteSkill(change: SkillChange): SkillChange {
    this.skills.push(change)
    return change
  }

  commit(heading: EntryHeading): JournalEntry {
    return applyEntry(this.desk, this.toEntry(heading), true)
  }

  /** Atomic like `commit`, but writes no journal entry. Use it for internal state that the person cannot undo. */
  applyUnjournaled(): void {
    applyEntry(this.desk, this.toEntry({ action: 'create', subject: '' }), false)
  }

  private toEntry(heading: EntryHeading): NewEntry {
    return {
      ...heading,
      skills: this.skills,
      files: this.listFiles(),
      moves: this.moves.size > 0 ? [...this.moves.values()] : undefined,
      folders: [...this.folders].map(([path, kept]) => ({ path, kept })),
    }
  }
}
