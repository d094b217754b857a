// Stages the file changes that give a skill a new version, a new place or its end. Every operation on a skill goes through here.
import { basename, dirname, isAbsolute, join, relative } from 'node:path'
import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { readBlob, storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { isLink, unlessMissing } from '../../store/files.ts'
import { newId } from '../../store/ids.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { SkillChange } from '../../store/journal/entry.ts'
import { listKeptFolders } from '../../store/journal/file-state.ts'
import { isInside, isSameRealPath, realPathOf } from '../../store/paths.ts'
import { differingPaths, readFileList, readVersionFile, storeFileList, type VersionFiles } from '../skills/file-lists.ts'
import { pathsOfSkill, rootEntryOf } from '../skills/links.ts'
import { ownFolderOf, rootContaining, rootOfSkill, SKILL_FILE, skillFileIn } from '../skills/locate.ts'
import { followProject, isInOtherWorktree, noteProject } from '../skills/projects.ts'
import { blankRecord, readRecord, stageRecord, withoutMarks } from '../skills/records.ts'
import { listResources, listSkillFolder, namedLocalFiles } from '../skills/resources.ts'
import type { Root } from '../skills/roots.ts'
import { readSkillFile, requireSkill, type Skill } from '../skills/skill.ts'
import { entersProject } from './project-guard.ts'

/** What a skill is to become. */
export interface NextVersion {
  path: string
  name: string
  /** Absent if SKILL.md stays as it is. */
  text?: string | Uint8Array | undefined
  /** Absent if the other files stay as they are. */
  files?: VersionFiles | undefined
  /** The root that the skill counts as being in. It differs from the root of `path` for a disabled skill. */
  root?: Root | undefined
}

/** Stores the SKILL.md at `path` and returns its hash, or `null` if the file is missing. */
export function captureText(changes: ChangeSet, path: string): string | null {
  const content = unlessMissing(() => readSkillFile(path))
  return content ? storeBlob(changes.desk, content) : null
}

/** Stores the files beside the SKILL.md at `path` and returns the hash of their list. */
export function captureFiles({ desk }: ChangeSet, path: string): string {
  return storeFileList(desk, readFileList(ownFolderOf(path, rootOfSkill(desk, path))))
}

/** Stages the next version of `skill`, or the first of a new skill, and adds it to the history. */
export function stageVersion(changes: ChangeSet, skill: Skill | undefined, next: NextVersion, id: string): SkillChange {
  const { desk } = changes
  const { path, name } = next
  const folder = ownFolderOf(path, rootOfSkill(desk, path))
  const current = readFileList(skill?.folder)
  const files = next.files ?? current
  const before = skill ? captureText(changes, skill.path) : null
  const stored = { filesBefore: skill && storeFileList(desk, current), filesAfter: storeFileList(desk, files) }
  const from = skill && skill.path !== path ? skill : undefined
  const isSameLayout = (from?.folder === undefined) === (folder === undefined)
  // A linked skill moves as a link, and its files stay where they are.
  const movesAsLink = from && isSameLayout && isLink(rootEntryOf(from.path))
  let textFile = isLink(path) ? realpathSync(path) : path
  if (from) stageRemoval(changes, from, id)
  if (from && movesAsLink) {
    changes.put(rootEntryOf(path), { link: realpathSync(rootEntryOf(from.path)) }, { owner: id })
    textFile = realpathSync(from.path)
  }
  if (folder !== undefined && from && !movesAsLink) {
    stageFiles(changes, folder, new Map(), files, id)
    changes.pruneWhenEmpty(folder, from.folder === undefined ? [] : listKeptFolders(from.folder))
    if (from.folder !== undefined && !entersProject(next.root ?? rootOfSkill(desk, path), homeRootOf(desk, from)))
      stageLocalMoves(changes, from.folder, folder, id)
    if (isSameLayout && isLink(from.path)) textFile = stageLinkedText(changes, from.folder!, folder, id)
  } else if (folder !== undefined) {
    stageFiles(changes, movesAsLink ? realpathSync(from.folder!) : folder, current, files, id)
    if (!skill && !existsSync(folder)) changes.pruneWhenEmpty(folder)
  }
  const mode = skill && statSync(skill.path).mode & 0o777
  const text = next.text ?? (from && !existsSync(textFile) ? readBlob(desk, before!) : undefined)
  const after = text === undefined ? before : changes.write(textFile, text, id, mode)
  return changes.noteSkill({ id, name, path, from: from && { path: from.path }, before, after, ...stored })
}

/** The root of a skill. For a disabled skill, that is the root that it came from. */
export function homeRootOf(desk: Desk, { path }: Skill): Root {
  return rootOfSkill(desk, followProject(desk, readRecord(desk, path).disabledFrom?.path ?? path))
}

/** Turns the `current` files of a folder into the `wanted` ones. Those must already be stored. */
export function stageFiles(changes: ChangeSet, folder: string, current: VersionFiles, wanted: VersionFiles, owner: string): void {
  // Removals come first, because a file may take the place of a folder.
  const paths = differingPaths(current, wanted).sort((a, b) => Number(wanted.has(a)) - Number(wanted.has(b)))
  for (const path of paths) {
    const [target, file] = [join(folder, path), wanted.get(path)]
    checkStaysInside(folder, target)
    // On a disk that ignores case, a file that changes only the case of its name is the very file that is written.
    const isRespelled = (other: string): boolean =>
      wanted.has(other) && other.toLowerCase() === path.toLowerCase() && isSameRealPath(join(folder, other), target)
    if (file) changes.put(target, file.state, { owner })
    else if (!paths.some(isRespelled)) changes.remove(target, owner)
    if (path.includes('/') && (!file || !existsSync(dirname(target)))) changes.pruneWhenEmpty(join(folder, path.split('/')[0]!))
  }
}

/** Copies a SKILL.md that is itself a link, and returns the file that holds its text after the move. */
function stageLinkedText(changes: ChangeSet, from: string, to: string, owner: string): string {
  changes.put(skillFileIn(to), readVersionFile(from, SKILL_FILE).state, { owner })
  const [realFolder, file] = [realpathSync(from), realpathSync(skillFileIn(from))]
  return isInside(realFolder, file) ? join(to, relative(realFolder, file)) : file
}

/** Moves the local files of one folder to another. One whose place is taken stays where it is. */
export function stageLocalMoves(changes: ChangeSet, from: string, to: string, owner: string): void {
  if (!isLink(from)) for (const path of listSkillFolder(from).localFiles) changes.move(join(from, path), join(to, path), owner)
}

/** The local files of these skills that a staged change neither moves nor keeps in `folders`. */
export function leftBehind(changes: ChangeSet, skills: Skill[], folders: string[]): string[] {
  return skills
    .filter(({ folder }) => folder !== undefined && !folders.includes(folder) && !(isLink(folder) && changes.has(folder)))
    .flatMap(({ folder }) => namedLocalFiles(folder))
    .filter((path) => !changes.has(path))
}

/** Removes a skill's version from its root. For a linked skill, only the link is removed. */
function stageRemoval(changes: ChangeSet, { path, folder, name, root }: Skill, owner: string): void {
  if (root.source === 'bundled') throw new Refusal('read-only', t('{0} ships with DSH and cannot be changed.', name))
  // The worktree may be gone by the time that the skill comes back.
  if (root.project !== undefined) noteProject(changes.desk, root.project)
  if (folder !== undefined && isLink(folder)) return changes.remove(folder, owner)
  changes.remove(path, owner)
  if (folder === undefined) return
  for (const resource of listResources(folder)) changes.remove(join(folder, resource), owner)
  changes.pruneWhenEmpty(folder, listKeptFolders(folder))
}

/** The skill by the path that is not a link, if a root has one. An operation on the skill must change that one. */
export function withoutLink(desk: Desk, skill: Skill): Skill {
  if (!isLink(rootEntryOf(skill.path))) return skill
  const paths = pathsOfSkill(desk, skill.path).filter((path) => rootContaining(desk, path)?.source !== 'bundled')
  return requireSkill(desk, paths.find((path) => !isLink(rootEntryOf(path))) ?? skill.path)
}

/** Removes the other links to a skill that leaves its place. If it is only renamed, they are made again for `renamedTo`. */
export function stageOtherLinks(changes: ChangeSet, { path }: Skill, owner: string, renamedTo?: string): void {
  const own = rootEntryOf(path)
  const placeOf = (entry: string): string => join(realPathOf(dirname(entry)), basename(entry))
  const links = pathsOfSkill(changes.desk, path).map(rootEntryOf).filter(isLink)
  const others = new Map(links.map((link) => [placeOf(link), link]))
  others.delete(placeOf(own))
  for (const link of others.values()) {
    changes.remove(link, owner)
    if (renamedTo === undefined) continue
    const renamed = join(dirname(link), basename(rootEntryOf(renamedTo)))
    const target = isLink(own) ? realPathOf(own) : placeOf(rootEntryOf(renamedTo))
    const isRelative = !isAbsolute(readlinkSync(link))
    if (changes.has(renamed) || unlessMissing(() => lstatSync(renamed))) continue
    changes.put(renamed, { link: isRelative ? relative(realPathOf(dirname(link)), target) : target }, { owner })
  }
}

/** Removes a skill's files, marks and approvals. The journal keeps the files, and the history stays with the path. */
export function stageRetirement(changes: ChangeSet, retired: Skill): SkillChange {
  const skill = withoutLink(changes.desk, retired)
  const { path, name } = skill
  const record = readRecord(changes.desk, path)
  const { id } = record
  stageRemoval(changes, skill, id)
  stageOtherLinks(changes, skill, id)
  if (!isInOtherWorktree(changes.desk, path)) stageRecord(changes, withoutMarks(record))
  return changes.noteSkill({
    id,
    name,
    path,
    before: captureText(changes, path),
    after: null,
    filesBefore: captureFiles(changes, path),
  })
}

/** Gives a new id to a path that a skill has left, so that the next skill there starts its own history. Worktrees share the id. */
export function stageNewIdentity(changes: ChangeSet, path: string): void {
  if (!isInOtherWorktree(changes.desk, path)) stageRecord(changes, blankRecord(path, newId()))
}

function checkStaysInside(folder: string, path: string): void {
  let existing = dirname(path)
  while (!existsSync(existing) && existing !== folder) existing = dirname(existing)
  if (!isInside(folder, path) || (existing !== folder && !isInside(realpathSync(folder), realpathSync(existing))))
    throw new Refusal('invalid', t('{0} would be written through a link that leaves the skill’s folder.', path))
}
