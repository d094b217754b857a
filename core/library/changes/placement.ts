import { accessSync, constants, lstatSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Desk } from '../../store/desk.ts'
import { isLink, isPresent } from '../../store/files.ts'
import { type JournalEntry, readJournal } from '../../store/journal/entry.ts'
import { isInside, isPortableName } from '../../store/paths.ts'
import { isSkillName, slugify } from '../../text/front-matter/skill-name.ts'
import { rootEntryOf } from '../skills/links.ts'
import { rootContaining, skillFileIn, throughUserRoot } from '../skills/locate.ts'
import { listResources, namedLocalFiles } from '../skills/resources.ts'
import { customRoot, findProject, projectRoots, type Root, sessionRoot, userRoot } from '../skills/roots.ts'
import type { Skill } from '../skills/skill.ts'

const MAY_LEAVE_LOCAL_FILES = new Set<JournalEntry['action']>(['accept', 'move', 'restore-version', 'undo'])

/** What tells a skill that comes back to a folder from another one. */
interface Newcomer {
  id?: string | undefined
  /** Its candidate, which may have been accepted before and undone. */
  candidateId?: string
  /** The change that removed it. A removed skill's id says nothing, because the next skill at its path gets that id. */
  removedBy?: number
}

/** Where a person asks for a skill to go. */
export type Destination =
  | { shelf: 'user' }
  | { shelf: 'project'; cwd: string }
  | { shelf: 'session'; sessionId: string }
  | { shelf: 'folder'; path: string }

export function rootFor(desk: Desk, destination: Destination): Root {
  if (destination.shelf === 'user') return userRoot(desk)
  if (destination.shelf === 'session') return sessionRoot(desk, destination.sessionId)
  const folder = destination.shelf === 'project' ? projectRoots(findProject(destination.cwd))[0] : customRoot(destination.path)
  const path = throughUserRoot(desk, folder.path)
  const known = rootContaining(desk, path)
  if (known?.path === path) return { ...known, desk }
  if (isInside(desk.stateDir, path))
    throw new Refusal('invalid', t('{0} is inside Skill Desk’s own state. Choose another folder.', path))
  return { ...folder, desk }
}

/** A folder name for a skill that is valid on every system. Windows refuses `con`, for example. */
export function folderNameFor(name: string): string {
  const slug = (isSkillName(name) ? name : slugify(name)).slice(0, 100).replace(/-$/, '')
  return isPortableName(slug) ? slug : [slug, 'skill'].filter(Boolean).join('-')
}

/** A free SKILL.md path in `root`: `<name>/`, else `<name>-2/` and so on. */
export function freePathIn(desk: Desk, root: Root, name: string, newcomer: Newcomer = {}): string {
  for (let count = 1; ; count++) {
    const path = skillFileIn(join(root.path, folderNameFor(name) + (count > 1 ? `-${count}` : '')))
    if (!isOccupied(path) && leftByAnotherSkill(desk, path, newcomer).length === 0) return path
  }
}

/** A folder that holds only local files is not occupied: a skill that left it may be coming back. */
export function isOccupied(path: string): boolean {
  const entry = rootEntryOf(path)
  return (
    isPresent(entry) &&
    (entry === path || isLink(entry) || !statSync(entry).isDirectory() || isPresent(path) || listResources(entry).length > 0)
  )
}

/** The local files that stayed beside `path` when another skill left. The next skill there would use its credentials. */
function leftByAnotherSkill(desk: Desk, path: string, { id, candidateId, removedBy }: Newcomer): string[] {
  const localFiles = rootEntryOf(path) === path || isPresent(path) ? [] : namedLocalFiles(dirname(path))
  for (const entry of localFiles.length > 0 ? readJournal(desk) : []) {
    const leaver = entry.skills.find((skill) => skill.from?.path === path || (skill.path === path && skill.after === null))
    if (!leaver || entry.undone) continue
    const wasUndoneAccept = entry.action === 'undo' && candidateId !== undefined && entry.candidateId === candidateId
    const isSameSkill = leaver.id === id || entry.id === removedBy || wasUndoneAccept
    return !isSameSkill && MAY_LEAVE_LOCAL_FILES.has(entry.action) ? localFiles : []
  }
  return []
}

export function checkNothingIsLeftAt(desk: Desk, path: string, newcomer: Newcomer): void {
  const left = leftByAnotherSkill(desk, path, newcomer).join(', ')
  if (left) throw new Refusal('name-taken', t('Another skill left its local files there: {0}. Move or delete them first.', left))
}

/** Whether the skill is the user's to edit: neither shipped with DSH nor write-protected. */
export function isEditable(skill: Skill): boolean {
  if (skill.root.source === 'bundled') return false
  try {
    const file = realpathSync(skill.path)
    for (const path of [file, dirname(file)]) accessSync(path, constants.W_OK)
    // The superuser may write to anything, but a file marked read-only should not be changed.
    return (lstatSync(file).mode & 0o222) !== 0
  } catch {
    return false // No access, whatever the cause.
  }
}

/** Where a skill's SKILL.md is once its folder, or the file of a flat skill, has a new name. */
export function pathAfterRename({ path, folder }: Skill, name: string): string {
  const entry = join(dirname(folder ?? path), folderNameFor(name))
  return folder === undefined ? `${entry}.md` : skillFileIn(entry)
}
