import { existsSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { isRecord } from '../../base/is-record.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { findCandidate } from '../../library/candidate.ts'
import { checkNothingIsLeftAt } from '../../library/changes/placement.ts'
import { entersProject } from '../../library/changes/project-guard.ts'
import { captureFiles, captureText, stageLocalMoves } from '../../library/changes/skill-files.ts'
import { selectionPath, StoredSelection } from '../../library/selection/selection.ts'
import { readFileList, storeFile, storeFileList } from '../../library/skills/file-lists.ts'
import { ownFolderOf, rootOfSkill, SKILL_FILE } from '../../library/skills/locate.ts'
import { followProject } from '../../library/skills/projects.ts'
import { SkillRecord } from '../../library/skills/records.ts'
import { readBlob } from '../../store/blobs.ts'
import { listSetAsideByThisProcess } from '../../store/damaged.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { isLink } from '../../store/files.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import {
  type FileChange,
  type FileState,
  type JournalEntry,
  type PastEntry,
  readJournal,
  type SkillChange,
} from '../../store/journal/entry.ts'
import { hasSameContent, readFileState } from '../../store/journal/file-state.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isInside } from '../../store/paths.ts'
import { decodeState, readState } from '../../store/state-file.ts'
import { pendingRivalsOf, stageSettling } from '../review/index.ts'

const Fields = z.record(z.string(), z.unknown())
type Fields = z.infer<typeof Fields>

/** Undo refuses with this if it would overwrite a later edit. With `force` it goes through, and the edit stays in the history. */
export class EditedSince extends Refusal {
  constructor(path: string) {
    super('changed', t('{0} has changed since, and Undo would overwrite that.', path))
  }
}

/** Reverses a journal entry, by default the person's latest. Returns that entry, and the new one that reverses it. */
export function undo(desk: Desk, entryId?: number, { force = false } = {}): Promise<JournalEntry & { reversal: JournalEntry }> {
  return transact(desk, () => {
    const entry = withPresentPaths(desk, findUndoable(desk, entryId))
    for (const skill of entry.skills) {
      checkStillThere(desk, entry, skill)
      if (skill.from) checkNothingIsLeftAt(desk, skill.from.path, { id: skill.id })
      else if (skill.after === null) checkNothingIsLeftAt(desk, skill.path, { removedBy: entry.id })
    }
    const changes = new ChangeSet(desk)
    // Removals come first, because a file may take the place of a folder.
    for (const file of entry.files.toSorted((a, b) => Number(a.before !== null) - Number(b.before !== null))) {
      if (file.shared) revertFields(changes, file)
      else revertFile(changes, file, entry.subject, force)
    }
    for (const { from, to, owner } of entry.moves ?? []) changes.move(to.path, from.path, owner)
    supersedeRivals(changes, entry)
    for (const { path, kept } of entry.folders) changes.pruneWhenEmpty(path, kept)
    for (const skill of entry.skills) revertSkill(changes, skill, force)
    return {
      ...entry,
      reversal: changes.commit({ action: 'undo', undoes: entry.id, subject: entry.subject, candidateId: entry.candidateId }),
    }
  })
}

/** The entry as it reads after the renaming of any project that it changed. */
function withPresentPaths(desk: Desk, entry: JournalEntry): JournalEntry {
  const follow = (key: string, value: unknown): unknown =>
    key === 'path' && typeof value === 'string' ? followProject(desk, value) : value
  return JSON.parse(JSON.stringify(entry), follow) as JournalEntry
}

function checkStillThere(desk: Desk, entry: JournalEntry, { id, name, path, after }: SkillChange): void {
  if (after === null || existsSync(path)) return
  for (const later of readJournal(desk)) {
    if (later.id > entry.id && isUndoable(later) && later.skills.some((skill) => skill.id === id))
      throw new Refusal('changed', t('{0} was moved or removed since, by change {1}. Undo that change first.', name, later.id))
  }
}

/** Takes care of the files that were added to the skill since, and adds the undo to its history. */
function revertSkill(changes: ChangeSet, skill: SkillChange, force: boolean): void {
  const { desk } = changes
  const { id, name, from, before } = skill
  const path = from?.path ?? skill.path
  const [folder, oldFolder] = [skill.path, path].map((each) => ownFolderOf(each, rootOfSkill(desk, each)))
  const leaves = folder !== undefined && !isLink(folder) && (from !== undefined || before === null)
  const added = leaves ? [...readFileList(folder)].filter(([each]) => !changes.has(join(folder, each))) : []
  const goesAlong = from !== undefined && oldFolder !== undefined
  for (const [each, file] of goesAlong || skill.filesAfter !== undefined ? added : []) {
    if (!goesAlong && !force) throw new EditedSince(join(folder!, each))
    storeFile(desk, file)
    changes.remove(join(folder!, each), id)
    if (goesAlong) changes.put(join(oldFolder, each), file.state, { owner: id })
  }
  if (leaves && goesAlong && !entersProject(rootOfSkill(desk, path), rootOfSkill(desk, skill.path)))
    stageLocalMoves(changes, folder, oldFolder, id)
  const now = existsSync(skill.path)
    ? { before: captureText(changes, skill.path), filesBefore: captureFiles(changes, skill.path) }
    : { before: null }
  const filesAfter = before === null ? undefined : filesAfterUndo(changes, skill, oldFolder)
  changes.noteSkill({ id, name, path, from: from && { path: skill.path }, ...now, after: before, filesAfter })
}

/** The files that the skill has once the staged changes are made. Edits to files that the entry never touched stay. */
function filesAfterUndo(changes: ChangeSet, skill: SkillChange, folder: string | undefined): string | undefined {
  if (folder === undefined || changes.has(folder)) return skill.filesBefore
  const files = readFileList(folder)
  for (const { path, after } of changes.listFiles()) {
    const resource = relative(folder, path).replaceAll(sep, '/')
    if (!isInside(folder, path) || resource === SKILL_FILE) continue
    if (after) files.set(resource, { state: after })
    else files.delete(resource)
  }
  return storeFileList(changes.desk, files)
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

function revertFile(changes: ChangeSet, { path, before, after, owner }: FileChange, subject: string, force: boolean): void {
  if (!hasSameContent(changes.emptiesFolder(path) ? null : readFileState(path), after)) {
    if ([statePath(changes.desk, 'pending'), statePath(changes.desk, 'settled')].includes(dirname(path))) {
      throw new Refusal('changed', t('The candidate {0} has changed since, so this can no longer be undone.', subject))
    }
    if (!force) throw new EditedSince(path)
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
