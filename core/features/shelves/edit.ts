import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { checkNameIsFree, holderOnDisk, scanAhead } from '../../library/changes/holders.ts'
import { type Destination, freePathIn, rootFor } from '../../library/changes/placement.ts'
import { captureText, stageRetirement, stageText } from '../../library/changes/skill-files.ts'
import { stageSelection } from '../../library/selection/change-selection.ts'
import { readSelection } from '../../library/selection/selection.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import { readRecord, stageRecord, withoutMarks } from '../../library/skills/records.ts'
import { requireSkill, skillAt } from '../../library/skills/skill.ts'
import { listVersions } from '../../library/skills/versions.ts'
import { readBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { JournalEntry } from '../../store/journal/entry.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isPortablePath } from '../../store/paths.ts'
import { nameIn, parseSkill } from '../../text/front-matter/skill-file.ts'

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
    const path = freePathIn(root, name)
    const record = readRecord(desk, path)
    const { id } = record
    const changes = new ChangeSet(desk)
    stageRecord(changes, withoutMarks(record))
    for (const resource of resources) {
      if (!isPortablePath(resource.path))
        throw new Refusal('invalid', t('"{0}" cannot be the path of a file in a skill.', resource.path))
      changes.write(join(dirname(path), resource.path), resource.content, id)
    }
    if (!existsSync(dirname(path))) changes.pruneWhenEmpty(dirname(path))
    changes.noteSkill({ id, name, path, before: null, after: changes.write(path, text, id) })
    return changes.commit({ action: 'create', subject: name })
  })
}

/** Moves a skill and its files into the journal, from where Undo brings them back. */
export function deleteSkill(desk: Desk, path: string): Promise<JournalEntry> {
  return transact(desk, () => {
    const skill = requireSkill(desk, path)
    const changes = new ChangeSet(desk)
    stageRetirement(changes, skill)
    stageSelection(changes, new Map([[path, []]]))
    return changes.commit({ action: 'delete', subject: skill.name })
  })
}

/** Restores a text from the skill's history, or the text last approved for injection. The replaced text stays in the history. */
export async function restoreVersion(desk: Desk, path: string, hash: string): Promise<JournalEntry> {
  const versions = await listVersions(desk, readRecord(desk, path).id)
  return transact(desk, () => {
    const record = readRecord(desk, path)
    const isApproved = readSelection(desk).skills.some((skill) => skill.path === path && skill.approved === hash)
    if (!isApproved && !versions.some((version) => version.hash === hash)) {
      throw new Refusal('not-found', t('The history of {0} has no such version.', path))
    }
    const text = readBlob(desk, hash)
    const name = nameIn(parseSkill(text)) ?? basename(dirname(path))
    const root = rootOfSkill(desk, path)
    if (name !== skillAt(path, root)?.name) checkNameIsFree(holderOnDisk, root, name)
    const changes = new ChangeSet(desk)
    const before = captureText(changes, path)
    const change = changes.noteSkill({ id: record.id, name, path, before, after: stageText(changes, path, text, record.id) })
    stageRecord(changes, { ...record, unreviewedSince: undefined })
    stageSelection(changes, new Map([[path, [change]]]), { reviewed: true })
    return changes.commit({ action: 'restore-version', subject: name })
  })
}
