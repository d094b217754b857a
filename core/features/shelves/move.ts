import { basename, join, relative } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { scanAhead } from '../../library/changes/holders.ts'
import { type Destination, rootFor } from '../../library/changes/placement.ts'
import { entersProject, flaggedInFiles } from '../../library/changes/project-guard.ts'
import { withoutLink } from '../../library/changes/skill-files.ts'
import { readFileList } from '../../library/skills/file-lists.ts'
import { rootEntryOf } from '../../library/skills/links.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import { followProject } from '../../library/skills/projects.ts'
import { readRecord } from '../../library/skills/records.ts'
import { customRoot, type Root } from '../../library/skills/roots.ts'
import { readSkillFile, requireSkill } from '../../library/skills/skill.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { ID_NAME } from '../../store/ids.ts'
import { transact } from '../../store/journal/transaction.ts'
import { flaggedPlaces, refuseIfFlagged } from '../../text/secrets/sharing.ts'
import { type ChangeResult, commitSkillUpdate } from './change-skill.ts'

/** Moves a skill to another shelf with its files, history and selection. `allowSecrets` confirms a move that would share one. */
export async function moveSkill(
  desk: Desk,
  given: string,
  destination: Destination,
  { allowSecrets = false } = {},
): Promise<ChangeResult> {
  const root = rootFor(desk, destination)
  const findHolder = await scanAhead(desk, [root])
  return transact(desk, () => {
    const shown = requireSkill(desk, given)
    const skill = withoutLink(desk, shown)
    const { path, name } = skill
    if ([shown, skill].some((each) => each.root.path === root.path))
      throw new Refusal('invalid', t('{0} is already on that shelf.', name))
    if (!allowSecrets && entersProject(root, skill.root)) {
      const entry = basename(rootEntryOf(path))
      refuseIfFlagged([
        ...flaggedPlaces(relative(skill.root.path, path), readSkillFile(path)),
        ...flaggedInFiles(desk, entry, readFileList(skill.folder)),
      ])
    }
    const update = { path: join(root.path, relative(skill.root.path, path)), name, record: { disabledFrom: undefined } }
    return commitSkillUpdate(desk, 'move', { path, skill }, update, { findHolder })
  })
}

/** Moves a skill out of DSH's roots until it is enabled again. */
export function disableSkill(desk: Desk, given: string): Promise<ChangeResult> {
  return transact(desk, () => {
    const skill = withoutLink(desk, requireSkill(desk, given))
    const { path, name } = skill
    const { id, disabledFrom } = readRecord(desk, path)
    if (disabledFrom) throw new Refusal('invalid', t('{0} is already disabled.', name))
    const update = {
      path: statePath(desk, 'disabled', id, relative(skill.root.path, path)),
      name,
      record: { disabledFrom: { path } },
    }
    return commitSkillUpdate(desk, 'disable', { path, skill }, update, { findHolder: () => undefined })
  })
}

export async function enableSkill(desk: Desk, path: string): Promise<ChangeResult> {
  const { disabledFrom } = readRecord(desk, path)
  const home = disabledFrom && followProject(desk, disabledFrom.path)
  const findHolder = await scanAhead(desk, home ? [rootOfSkill(desk, home)] : [])
  return transact(desk, () => {
    const skill = requireSkill(desk, path)
    if (!home) throw new Refusal('invalid', t('{0} is not disabled.', skill.name))
    const update = { path: home, name: skill.name, record: { disabledFrom: undefined } }
    return commitSkillUpdate(desk, 'enable', { path, skill }, update, { findHolder })
  })
}

/** Scan these roots to list the disabled skills. The record of each skill says where it came from. */
export function disabledRoots(desk: Desk): Root[] {
  return listFolder(statePath(desk, 'disabled'), ID_NAME).map((id) => customRoot(statePath(desk, 'disabled', id)))
}
