import { basename, dirname } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { captureFiles, captureText } from '../../library/changes/skill-files.ts'
import { approveSelectedText, holdApprovedText, needsApproval } from '../../library/selection/change-selection.ts'
import { rootContaining, SKILL_FILE } from '../../library/skills/locate.ts'
import { readRecord, type SkillRecord, writeRecord } from '../../library/skills/records.ts'
import { readSkillFile, requireSkill } from '../../library/skills/skill.ts'
import { readBlob, storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { type JournalEntry, readEntry, type SkillChange } from '../../store/journal/entry.ts'
import { transact } from '../../store/journal/transaction.ts'
import { deleteSkill, restoreText } from '../shelves/index.ts'

/** Whether DSH would look for a skill at `path`. */
export function isSkillPath(desk: Desk, path: string): boolean {
  const root = rootContaining(desk, path)?.path
  return dirname(path) === root ? path.endsWith('.md') : dirname(dirname(path)) === root && basename(path) === SKILL_FILE
}

/**
 * Journals the agent's change to the skill at `path`, and marks the skill unreviewed unless its text is again what it was before
 * the agent's first write. Returns whether the file differs from `before`.
 */
export function recordAgentWrite(desk: Desk, path: string, before: Uint8Array | undefined, sessionId: string): Promise<boolean> {
  return transact(desk, () => {
    const { name } = requireSkill(desk, path)
    const record = readRecord(desk, path)
    const changes = new ChangeSet(desk)
    const change = changes.noteSkill({
      id: record.id,
      name,
      path,
      before: before ? storeBlob(desk, before) : null,
      after: captureText(changes, path),
      filesAfter: captureFiles(changes, path),
    })
    if (change.before === change.after) return false
    const entry = changes.commit({ action: 'agent-write', subject: name, sessionId })
    const isBack = firstWriteOf(desk, record)?.before === change.after
    writeRecord(desk, { ...record, unreviewedSince: isBack ? undefined : (record.unreviewedSince ?? entry.id) })
    if (change.before) holdApprovedText(desk, path, change.before)
    return true
  })
}

/** Returns an unreviewed skill's text from before the agent wrote to it, or `undefined` if the agent created the skill. */
export function readTextBeforeAgent(desk: Desk, path: string): string | undefined {
  const hash = hashBeforeAgent(desk, path)
  return hash === null ? undefined : readBlob(desk, hash).toString()
}

/** Puts back what was there before the agent wrote. It can be undone. */
export async function revertAgentWrite(desk: Desk, path: string): Promise<JournalEntry> {
  const hash = hashBeforeAgent(desk, path)
  return hash === null ? deleteSkill(desk, path) : restoreText(desk, path, hash)
}

export async function markReviewed(desk: Desk, path: string): Promise<void> {
  await transact(desk, () => writeRecord(desk, { ...readRecord(desk, path), unreviewedSince: undefined }))
  // In a project, the injected text is approved separately, against the text that was last approved.
  if (!needsApproval(desk, path)) await approveSelectedText(desk, path, readSkillFile(path))
}

function hashBeforeAgent(desk: Desk, path: string): string | null {
  const change = firstWriteOf(desk, readRecord(desk, path))
  if (!change) throw new Refusal('not-found', t('No write by the agent is on record for {0}.', path))
  return change.before
}

function firstWriteOf(desk: Desk, { id, unreviewedSince }: SkillRecord): SkillChange | undefined {
  const entry = unreviewedSince === undefined ? undefined : readEntry(desk, unreviewedSince)
  return entry?.action === 'agent-write' ? entry.skills.find((skill) => skill.id === id) : undefined
}
