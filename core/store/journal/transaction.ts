import { isDeepStrictEqual } from 'node:util'
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import * as z from 'zod/mini'
import { t } from '../../base/messages.ts'
import { errnoOf, messageOf, Refusal } from '../../base/refusal.ts'
import { setAside } from '../damaged.ts'
import { type Desk, statePath } from '../desk.ts'
import { flushBatch, isPresent, moveTree, removeFile, removeTree, temporaryFileIn } from '../files.ts'
import { checkFormat, markFormat } from '../format.ts'
import { newId } from '../ids.ts'
import { withLock } from '../lock.ts'
import { readState, writeState } from '../state-file.ts'
import { entryPath, type FileChange, JournalEntry, nextEntryId } from './entry.ts'
import { hasSameContent, putFileState, readFileState, tidyFolders } from './file-state.ts'

/** Written before the first file changes. An intent without a journal entry means that the change is unfinished. */
const Intent = z.strictObject({ pid: z.int(), journaled: z.boolean(), entry: JournalEntry })
type Intent = z.infer<typeof Intent>

/** These errors mean that something else occupies a file's path, so a retry will not help. */
const OBSTRUCTED = ['EEXIST', 'ENOTDIR', 'EISDIR', 'ELOOP']

export type NewEntry = Omit<JournalEntry, 'id' | 'at'>

/** Rolls back any unfinished change, then runs synchronous `work` under the lock. Every change of state uses this. */
export async function transact<T>(desk: Desk, work: () => T): Promise<T> {
  try {
    const hasFormat = checkFormat(desk)
    return await withLock(desk, () => {
      if (!hasFormat) markFormat(desk)
      const unfinished = readState(desk, statePath(desk, 'intent.json'), Intent)
      if (unfinished) rollBack(desk, unfinished)
      const result = work()
      announceChange(desk)
      return result
    })
  } catch (error) {
    if (error instanceof Refusal || errnoOf(error) === undefined) throw error
    const code = ['EACCES', 'EPERM', 'EROFS'].includes(errnoOf(error) ?? '') ? 'read-only' : 'write-failed'
    throw new Refusal(code, t('Nothing was changed: {0}', messageOf(error)), { cause: error })
  }
}

/** Call before reading: refuses state of a newer format, and rolls back what a killed process left half done. */
export async function openDesk(desk: Desk): Promise<void> {
  checkFormat(desk)
  if (existsSync(statePath(desk, 'intent.json'))) await transact(desk, () => undefined)
}

/** Applies all file changes or none. Call it inside `transact`. If `journaled` is false, no journal entry is written. */
export function applyEntry(desk: Desk, newEntry: NewEntry, journaled: boolean): JournalEntry {
  const entry = { id: nextEntryId(desk), at: new Date().toISOString(), ...newEntry, files: inSafeOrder(newEntry.files) }
  const intent = { pid: process.pid, journaled, entry }
  writeState(desk, statePath(desk, 'intent.json'), intent)
  try {
    for (const { from, to } of entry.moves ?? []) moveTree(from.path, to.path)
    for (const { path, before, after } of entry.files) {
      // Editors and the agent write to roots without our lock.
      if (!hasSameContent(readFileState(path), before))
        throw new Refusal('changed', t('{0} changed just now. Nothing was overwritten.', path))
      putFileState(desk, path, after)
    }
    flushBatch()
    if (journaled) writeState(desk, entryPath(desk, entry.id), entry)
  } catch (error) {
    rollBack(desk, intent)
    throw error
  }
  finish(desk, entry)
  return entry
}

/** Updates one small file, so that other processes need not watch the journal and other growing folders. */
function announceChange(desk: Desk): void {
  try {
    writeState(desk, statePath(desk, 'revision.json'), { revision: newId() }, { durable: false })
  } catch {
    // The change itself succeeded, and must not be reported as failed.
  }
}

function rollBack(desk: Desk, intent: Intent): void {
  try {
    recover(desk, intent)
  } catch (error) {
    throw new Refusal(
      'write-failed',
      t('The change could not be finished, and is reversed as soon as writing works again: {0}', messageOf(error)),
    )
  }
}

/**
 * Keeps the new state if the entry was journaled, and otherwise restores the old state. If a file can never be restored, the
 * intent is set aside. That reports the problem, keeps the file's stored content, and does not block later changes.
 */
function recover(desk: Desk, { pid, journaled, entry }: Intent): void {
  const committed = journaled && existsSync(entryPath(desk, entry.id))
  let isStuck = false
  for (const { path, before, after } of committed ? [] : entry.files.toReversed()) {
    try {
      removeFile(temporaryFileIn(dirname(path), pid))
      if (!isDeepStrictEqual(before, after) && hasSameContent(readFileState(path), after)) putFileState(desk, path, before)
    } catch (error) {
      if (!(error instanceof Refusal) && !OBSTRUCTED.includes(errnoOf(error) ?? '')) throw error
      isStuck ||= before !== null
    }
  }
  for (const { from, to } of committed ? [] : (entry.moves ?? [])) {
    removeTree(temporaryFileIn(dirname(to.path), pid))
    if (isPresent(to.path) && !isPresent(from.path)) moveTree(to.path, from.path)
    // A move to another disk was cut short while the original was being removed. Only the copy is complete.
    else isStuck ||= isPresent(to.path)
  }
  if (isStuck) setAside(desk, statePath(desk, 'intent.json'))
  finish(desk, entry)
}

function finish(desk: Desk, entry: JournalEntry): void {
  tidyFolders(entry.folders)
  removeFile(statePath(desk, 'intent.json'))
}

/** DSH may read at any moment, so a SKILL.md is written after its resources, and new skills before old ones are removed. */
function inSafeOrder(files: FileChange[]): FileChange[] {
  const written = new Set(files.flatMap(({ path, after }) => (after === null ? [] : path)))
  const writtenFolders = new Set([...written].flatMap(ancestorsOf))
  const isInTheWay = (path: string): boolean => writtenFolders.has(path) || ancestorsOf(path).some((each) => written.has(each))
  const stepOf = ({ path, before, after }: FileChange): number => {
    const isSkillFile = path.endsWith('SKILL.md')
    if (after === null) return before !== null && isInTheWay(path) ? -1 : isSkillFile ? 3 : 4
    return path.endsWith('.json') ? 2 : isSkillFile ? 1 : 0
  }
  const steps = new Map(files.map((file) => [file, stepOf(file)]))
  return files.toSorted((a, b) => steps.get(a)! - steps.get(b)!)
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...ancestorsOf(parent)]
}
