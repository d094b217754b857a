import { t } from '../../base/messages.ts'
import { collectInSlices } from '../../base/slices.ts'
import type { Desk } from '../../store/desk.ts'
import { readIfPresent } from '../../store/files.ts'
import { entryPath, type JournalEntry, listEntryIds, readEntry } from '../../store/journal/entry.ts'

/** One text that a skill's SKILL.md has had. Read it with `readBlob(desk, hash)`. */
export interface SkillVersion {
  hash: string
  at: string
  /** The action that produced this text. `found` means that it was written outside Skill Desk and first seen at `at`. */
  origin: JournalEntry['action'] | 'found'
  entryId: number
  candidateId?: string | undefined
  sessionId?: string | undefined
}

/** The versions that the journal holds of a skill, oldest first. */
export async function listVersions(desk: Desk, skillId: string): Promise<SkillVersion[]> {
  return versionsIn((await collectInSlices(entriesMentioning(desk, skillId))).flat(), skillId)
}

function versionsIn(entries: JournalEntry[], skillId: string): SkillVersion[] {
  const versions: SkillVersion[] = []
  const add = (hash: string | null, details: Omit<SkillVersion, 'hash'>): void => {
    if (hash && hash !== versions.at(-1)?.hash) versions.push({ hash, ...details })
  }
  for (const { id: entryId, at, action, candidateId, sessionId, skills } of entries) {
    for (const { before, after } of skills.filter(({ id }) => id === skillId)) {
      add(before, { at, origin: 'found', entryId })
      add(after, { at, origin: action, entryId, candidateId, sessionId })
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
    case 'undo':
      return t('Undone')
  }
}
