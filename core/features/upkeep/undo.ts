import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { isRecord } from '../../base/is-record.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { findCandidate } from '../../library/candidate.ts'
import { selectionPath, StoredSelection } from '../../library/selection/selection.ts'
import { SkillRecord } from '../../library/skills/records.ts'
import { readBlob } from '../../store/blobs.ts'
import { listSetAsideByThisProcess } from '../../store/damaged.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { type FileChange, type FileState, type JournalEntry, type PastEntry, readJournal } from '../../store/journal/entry.ts'
import { hasSameContent, readFileState } from '../../store/journal/file-state.ts'
import { transact } from '../../store/journal/transaction.ts'
import { decodeState, readState } from '../../store/state-file.ts'
import { pendingRivalsOf, stageSettling } from '../review/index.ts'

const Fields = z.record(z.string(), z.unknown())
type Fields = z.infer<typeof Fields>

/** Reverses a journal entry, by default the person's latest, and returns it. Refuses rather than overwrite a later edit. */
export function undo(desk: Desk, entryId?: number): Promise<JournalEntry> {
  return transact(desk, () => {
    const entry = findUndoable(desk, entryId)
    const changes = new ChangeSet(desk)
    for (const file of entry.files) {
      if (file.shared) revertFields(changes, file)
      else revertFile(changes, file, entry.subject)
    }
    supersedeRivals(changes, entry)
    for (const { path, kept } of entry.folders) changes.pruneWhenEmpty(path, kept)
    for (const skill of entry.skills) {
      const place = skill.from ? { path: skill.from.path, from: { path: skill.path } } : {}
      changes.noteSkill({ ...skill, ...place, before: skill.after, after: skill.before })
    }
    changes.commit({ action: 'undo', undoes: entry.id, subject: entry.subject, candidateId: entry.candidateId })
    return entry
  })
}

/** A candidate that becomes pending again supersedes any candidate filed for the same skill in the meantime. */
function supersedeRivals(changes: ChangeSet, { action, candidateId = '' }: JournalEntry): void {
  const candidate = action === 'accept' || action === 'reject' ? findCandidate(changes.desk, candidateId) : undefined
  for (const rival of candidate ? pendingRivalsOf(changes.desk, candidate) : []) stageSettling(changes, rival, 'superseded')
}

/** An entry without files was purged, or only notes what the agent did. */
export function isUndoable(entry: PastEntry): boolean {
  return entry.action !== 'undo' && !entry.undone && entry.files.length > 0
}

function findUndoable(desk: Desk, entryId: number | undefined): JournalEntry {
  const known = listSetAsideByThisProcess().length
  const entry = newestUndoable(desk, entryId)
  const damaged = listSetAsideByThisProcess()[known]
  // The damaged file may hold the latest change. Undoing an older change instead would surprise the person.
  if (damaged !== undefined && entryId === undefined)
    throw new Refusal(
      'damaged',
      t('Nothing was undone: a recent change is damaged in the journal, and was set aside as {0}.', damaged),
    )
  if (entry) return entry
  throw new Refusal(
    'not-found',
    entryId === undefined
      ? t('There is nothing to undo.')
      : t('Change {0} is not in the journal, or is already undone.', entryId),
  )
}

export function newestUndoable(desk: Desk, entryId: number | undefined): JournalEntry | undefined {
  for (const entry of readJournal(desk)) {
    const wanted = entryId === undefined ? entry.action !== 'agent-write' : entry.id === entryId
    if (wanted && isUndoable(entry)) return entry
  }
  return undefined
}

function revertFile(changes: ChangeSet, { path, before, after, owner }: FileChange, subject: string): void {
  if (!hasSameContent(readFileState(path), after)) {
    if ([statePath(changes.desk, 'pending'), statePath(changes.desk, 'settled')].includes(dirname(path))) {
      throw new Refusal('changed', t('The candidate {0} has changed since, so this can no longer be undone.', subject))
    }
    throw new Refusal(
      'changed',
      t('{0} has changed since, and Undo would overwrite that. Restore a version from the history instead.', path),
    )
  }
  changes.put(path, before, { owner })
}

function revertFields(changes: ChangeSet, { path, before, after, owner }: FileChange): void {
  const { desk } = changes
  const fieldsOf = (state: FileState): Fields =>
    (state && 'hash' in state ? decodeState(desk, readBlob(desk, state.hash).toString(), Fields, path) : undefined) ?? {}
  const current = readState<Fields>(desk, path, path === selectionPath(desk) ? StoredSelection : SkillRecord)
  if (current && before)
    changes.writeState(path, revertUntouched(fieldsOf(before), fieldsOf(after), current), { owner, shared: true })
}

/** `current`, with each field that still equals `after` set back to `before`. */
function revertUntouched(before: Fields, after: Fields, current: Fields): Fields {
  const keys = new Set([...Object.keys(before), ...Object.keys(current)])
  return Object.fromEntries(
    [...keys].map((key) => {
      const [old, written, now] = [before, after, current].map((fields) => (Object.hasOwn(fields, key) ? fields[key] : undefined))
      if (isDeepStrictEqual(now, written)) return [key, old]
      return [key, isRecord(old) && isRecord(written) && isRecord(now) ? revertUntouched(old, written, now) : now]
    }),
  )
}
