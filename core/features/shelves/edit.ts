import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { checkNameIsFree, scanAhead } from '../../library/changes/holders.ts'
import { type Destination, freePathIn, rootFor } from '../../library/changes/placement.ts'
import { stageLocalMoves, stageRetirement, stageVersion, withoutLink } from '../../library/changes/skill-files.ts'
import { stageSelection } from '../../library/selection/change-selection.ts'
import { fileWithText } from '../../library/skills/file-lists.ts'
import { readRecord, stageRecord, withoutMarks } from '../../library/skills/records.ts'
import { requireSkill } from '../../library/skills/skill.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { newId } from '../../store/ids.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { JournalEntry } from '../../store/journal/entry.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isPortablePath } from '../../store/paths.ts'

export interface NewSkill {
  name: string
  text: string
  resources?: { path: string; content: string }[]
}

/** Creates a skill that the person writes themselves. The new path is `skills[0].path` of the returned entry. */
export async function createSkill(
  desk: Desk,
  destination: Destination,
  { name, text, resources = [] }: NewSkill,
): Promise<JournalEntry> {
  const root = rootFor(desk, destination)
  const findHolder = await scanAhead(desk, [root])
  return transact(desk, () => {
    checkNameIsFree(findHolder, root, name)
    const path = freePathIn(desk, root, name)
    const unsafe = resources.find((resource) => !isPortablePath(resource.path))
    if (unsafe) throw new Refusal('invalid', t('"{0}" cannot be the path of a file in a skill.', unsafe.path))
    const record = withoutMarks(readRecord(desk, path))
    const changes = new ChangeSet(desk)
    stageRecord(changes, record)
    const files = new Map(resources.map((resource) => [resource.path, fileWithText(resource.content, undefined)]))
    stageVersion(changes, undefined, { path, name, text, files }, record.id)
    return changes.commit({ action: 'create', subject: name })
  })
}

/** Moves a skill's files into the journal, and its local files into the state folder. Undo brings both back. */
export function deleteSkill(desk: Desk, path: string): Promise<JournalEntry> {
  return transact(desk, () => {
    const skill = withoutLink(desk, requireSkill(desk, path))
    const changes = new ChangeSet(desk)
    const { id } = stageRetirement(changes, skill)
    const kept = statePath(desk, 'deleted', newId())
    if (skill.folder !== undefined) stageLocalMoves(changes, skill.folder, kept, id)
    changes.pruneWhenEmpty(kept)
    stageSelection(changes, new Map([[skill.path, []]]))
    return changes.commit({ action: 'delete', subject: skill.name })
  })
}
