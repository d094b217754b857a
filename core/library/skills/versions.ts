import { t } from '../../base/messages.ts'
import { collectInSlices } from '../../base/slices.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { readIfPresent } from '../../store/files.ts'
import { entryPath, type JournalEntry, listEntryIds, readEntry } from '../../store/journal/entry.ts'
import { isInside } from '../../store/paths.ts'

/** All of a skill's files at one time, and the place that it had. */
export interface SkillVersion {
  /** The stored text of its SKILL.md. */
  hash: string
  /** The stored list of its other files. Release 0.1.0 did not record that. */
  files: string | undefined
  path: string
  at: string
  /** The action that produced this text. `found` means that it was written outside Skill Desk and first seen at `at`. */
  origin: JournalEntry['action'] | 'found'
  entryId: number
  candidateId?: string | undefined
  sessionId?: string | undefined
}

/** The versions that the journal holds of a skill, oldest first. */
export async function listVersions(desk: Desk, skillId: string): Promise<SkillVersion[]> {
  return versionsIn(desk, (await collectInSlices(entriesMentioning(desk, skillId))).flat(), skillId)
}

function versionsIn(desk: Desk, entries: JournalEntry[], skillId: string): SkillVersion[] {
  const versions: SkillVersion[] = []
  const isDisabled = (path: string): boolean => isInside(statePath(desk, 'disabled'), path)
  const add = (hash: string | null, details: Omit<SkillVersion, 'hash'>, hasMoved = false): void => {
    const last = versions.at(-1)
    const isSame = last?.hash === hash && (last.files ?? details.files) === (details.files ?? last.files)
    if (last && isSame && !hasMoved) last.files ??= details.files
    else if (hash) versions.push({ hash, ...details })
  }
  for (const { id: entryId, at, action, candidateId, sessionId, skills } of entries) {
    for (const { path, from, before, after, filesBefore, filesAfter } of skills.filter(({ id }) => id === skillId)) {
      // Release 0.1.0 did not count a move as a version, and its version numbers must stay as they are.
      const hasMoved = from !== undefined && filesAfter !== undefined && !isDisabled(from.path) && !isDisabled(path)
      add(before, { files: filesBefore, path: from?.path ?? path, at, origin: 'found', entryId })
      add(after, { files: filesAfter, path, at, origin: action, entryId, candidateId, sessionId }, hasMoved)
    }
  }
  return versions
}

/** Searches the raw bytes first: most entries are about other skills, and parsing costs several times more than reading. */
function* entriesMentioning(desk: Desk, skillId: string): Generator<JournalEntry | []> {
  for (const id of listEntryIds(desk)) yield (readIfPresent(entryPath(desk, id))?.includes(skillId) && readEntry(desk, id)) || []
}

export function describeOrigin(origin: SkillVersion['origin']): string {
  switch (origin) {
    case 'found':
      return t('Written outside Skill Desk')
    case 'accept':
      return t('Accepted')
    case 'reject':
      return t('Rejected')
    case 'restore-candidate':
      return t('Restored to Pending')
    case 'restore-version':
      return t('Restored from history')
    case 'move':
      return t('Moved')
    case 'rename':
      return t('Renamed')
    case 'delete':
      return t('Deleted')
    case 'disable':
      return t('Disabled')
    case 'enable':
      return t('Enabled')
    case 'create':
      return t('Created')
    case 'repair':
      return t('Repaired so that DSH loads it')
    case 'approve-code':
      return t('Code approved')
    case 'reject-code':
      return t('Code rejected')
    case 'agent-write':
      return t('Written by the agent')
    case 'edit':
      return t('Edited by hand')
    case 'undo':
      return t('Undone')
  }
}
