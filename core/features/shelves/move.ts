import { isUtf8 } from 'node:buffer'
import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { checkNameIsFree, scanAhead } from '../../library/changes/holders.ts'
import { type Destination, folderNameFor, rootFor } from '../../library/changes/placement.ts'
import { entersProject, flaggedInResource } from '../../library/changes/project-guard.ts'
import { captureText, resourcesOf, stageCopy, stageNewIdentity, stageRemoval } from '../../library/changes/skill-files.ts'
import { stageSelection } from '../../library/selection/change-selection.ts'
import { rootOfSkill, skillFileIn } from '../../library/skills/locate.ts'
import { readRecord, type SkillRecord, stageRecord } from '../../library/skills/records.ts'
import { customRoot, type Root } from '../../library/skills/roots.ts'
import { readSkillFile, requireSkill, type Skill } from '../../library/skills/skill.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { isLink, listFolder, unlessMissing } from '../../store/files.ts'
import { ID_NAME } from '../../store/ids.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { JournalEntry, SkillChange } from '../../store/journal/entry.ts'
import { listKeptFolders } from '../../store/journal/file-state.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isInside } from '../../store/paths.ts'
import { setField } from '../../text/front-matter/edit-front-matter.ts'
import { requireSkillName } from '../../text/front-matter/skill-name.ts'
import { flaggedPlaces, isCredentialFile, refuseIfFlagged } from '../../text/secrets/sharing.ts'

/** Moves a skill with its files, history and selection. `allowSecrets` lets what looks like a secret enter a project. */
export async function moveSkill(
  desk: Desk,
  path: string,
  destination: Destination,
  { allowSecrets = false } = {},
): Promise<JournalEntry> {
  const root = rootFor(desk, destination)
  const findHolder = await scanAhead(desk, [root])
  return relocate(desk, path, 'move', (skill) => {
    if (root.path === skill.root.path) throw new Refusal('invalid', t('{0} is already on that shelf.', skill.name))
    checkNameIsFree(findHolder, root, skill.name)
    const newPath = join(root.path, relative(skill.root.path, path))
    if (!allowSecrets && entersProject(root, skill.root)) refuseIfFlagged(flaggedIn(skill, dirname(newPath)))
    return { path: newPath }
  })
}

/** Lists possible secrets. A move takes every file along, so credential files are listed too. */
function flaggedIn({ path, folder, root }: Skill, newFolder: string): string[] {
  const inResources = resourcesOf(folder).flatMap((resource) =>
    isCredentialFile(resource.path)
      ? relative(root.path, join(resource.from, resource.path))
      : flaggedInResource(resource, newFolder),
  )
  return [...flaggedPlaces(relative(root.path, path), readSkillFile(path)), ...inResources]
}

/** Renames a skill and its folder. Pass `text` if the editor's text differs from the file on disk. */
export async function renameSkill(desk: Desk, path: string, name: string, text?: string): Promise<JournalEntry> {
  const findHolder = await scanAhead(desk, [rootOfSkill(desk, path)])
  return relocate(desk, path, 'rename', (skill) => {
    requireSkillName(name)
    if (name !== skill.name) checkNameIsFree(findHolder, skill.root, name)
    const newBase = join(dirname(skill.folder ?? path), folderNameFor(name))
    const saved = readSkillFile(path)
    if (!isUtf8(saved)) throw new Refusal('invalid', t('{0} is not UTF-8 text. Save it as UTF-8 first.', path))
    const renamed = setField(text ?? saved.toString(), 'name', name)
    const newPath = skill.folder === undefined ? `${newBase}.md` : skillFileIn(newBase)
    if (newPath === path && renamed === saved.toString()) throw new Refusal('invalid', t('{0} already has that name.', name))
    return { path: newPath, name, text: renamed }
  })
}

/** Moves a skill and all its files out of its root, so that DSH does not load it until it is enabled. */
export function disableSkill(desk: Desk, path: string): Promise<JournalEntry> {
  return relocate(desk, path, 'disable', (skill, { id, disabledFrom }) => {
    if (disabledFrom) throw new Refusal('invalid', t('{0} is already disabled.', skill.name))
    return { path: statePath(desk, 'disabled', id, relative(skill.root.path, path)), disabledFrom: { path } }
  })
}

export async function enableSkill(desk: Desk, path: string): Promise<JournalEntry> {
  const origin = readRecord(desk, path).disabledFrom
  const findHolder = await scanAhead(desk, origin ? [rootOfSkill(desk, origin.path)] : [])
  return relocate(desk, path, 'enable', (skill, { disabledFrom }) => {
    if (!disabledFrom) throw new Refusal('invalid', t('{0} is not disabled.', skill.name))
    checkNameIsFree(findHolder, rootOfSkill(desk, disabledFrom.path), skill.name)
    return disabledFrom
  })
}

/** Scan these to list the disabled skills. Each one's record says where it came from. */
export function disabledRoots(desk: Desk): Root[] {
  return listFolder(statePath(desk, 'disabled'), ID_NAME).map((id) => customRoot(statePath(desk, 'disabled', id)))
}

interface Relocation extends Pick<SkillRecord, 'path' | 'disabledFrom'> {
  name?: string
  text?: string
}

function relocate(
  desk: Desk,
  path: string,
  action: JournalEntry['action'],
  choose: (skill: Skill, record: SkillRecord) => Relocation,
): Promise<JournalEntry> {
  return transact(desk, () => {
    const skill = requireSkill(desk, path)
    const record = readRecord(desk, path)
    const { name = skill.name, text, ...place } = choose(skill, record)
    const changes = new ChangeSet(desk)
    const before = captureText(changes, path)
    const moves = place.path !== path
    if (moves) stageTransfer(changes, skill, place.path, record.id)
    const after = text === undefined ? before : rewrite(changes, skill, place.path, text, record.id)
    if (moves) stageNewIdentity(changes, path)
    stageRecord(changes, { ...record, disabledFrom: undefined, ...place })
    for (const disabled of [
      record.disabledFrom && skill.root.path,
      place.disabledFrom && statePath(desk, 'disabled', record.id),
    ]) {
      if (disabled) changes.pruneWhenEmpty(disabled)
    }
    const change: SkillChange = changes.noteSkill({ id: record.id, name, path: place.path, from: { path }, before, after })
    stageSelection(changes, new Map([[path, action === 'disable' ? [] : [change]]]))
    return changes.commit({ action, subject: name })
  })
}

/** Writes the skill's text. If a link leads to a file outside the skill, that file is rewritten in place. */
function rewrite(changes: ChangeSet, { path, folder }: Skill, newPath: string, text: string, owner: string): string {
  const [from, to] = folder === undefined ? [path, newPath] : [folder, dirname(newPath)]
  const file = realpathSync(path)
  const movesAlong = !isLink(from) && isInside(realpathSync(from), file)
  return changes.write(
    movesAlong ? join(to, relative(realpathSync(from), file)) : file,
    text,
    owner,
    lstatSync(file).mode & 0o777,
  )
}

function stageTransfer(changes: ChangeSet, skill: Skill, path: string, owner: string): void {
  const [from, to] = skill.folder === undefined ? [skill.path, path] : [skill.folder, dirname(path)]
  if (unlessMissing(() => lstatSync(to))) throw new Refusal('name-taken', t('{0} already exists. Nothing was moved.', to))
  if (isLink(from)) changes.put(to, { link: realpathSync(from) }, { owner })
  else if (skill.folder === undefined) changes.put(to, changes.capture(from), { owner })
  else {
    for (const file of [{ from, path: basename(path) }, ...resourcesOf(from)]) stageCopy(changes, file, to, owner)
    changes.pruneWhenEmpty(to, listKeptFolders(from))
  }
  stageRemoval(changes, skill, owner)
}
