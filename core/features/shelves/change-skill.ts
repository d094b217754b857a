// The journaled change behind every move, rename, disable and restore of one skill.
import { dirname, join, relative } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { checkNameIsFree, type FindHolder, refusalsBesideLinks } from '../../library/changes/holders.ts'
import { renameOf, stageMentions } from '../../library/changes/mentions.ts'
import { checkNothingIsLeftAt, isOccupied } from '../../library/changes/placement.ts'
import {
  leftBehind,
  type NextVersion,
  stageNewIdentity,
  stageOtherLinks,
  stageVersion,
} from '../../library/changes/skill-files.ts'
import type { Move } from '../../library/references/move-resource.ts'
import { stageSelection, successorsIn } from '../../library/selection/change-selection.ts'
import { rootEntryOf } from '../../library/skills/links.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import { readRecord, SkillRecord, stageRecord } from '../../library/skills/records.ts'
import { listSkillFolder } from '../../library/skills/resources.ts'
import type { Skill } from '../../library/skills/skill.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { isPresent } from '../../store/files.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { JournalEntry, readJournal } from '../../store/journal/entry.ts'
import { isInside } from '../../store/paths.ts'

/** What is worked out before the lock is taken, because it means reading the whole library. */
export interface Preparation {
  findHolder: FindHolder
  /** The skills that may mention the one that changes. */
  mentioning?: Skill[]
}

export interface SkillUpdate extends NextVersion {
  record?: Partial<SkillRecord>
  /** Files and folders that get another name inside the skill. */
  moves?: Move[]
  /** The person chose the new text themselves, so it is approved for injection. */
  isReviewed?: boolean
}

export interface ChangeResult extends JournalEntry {
  /** The local files that stayed in the skill's old folder. */
  leftBehind: string[]
}

/** Call inside `transact`. `skill` is absent if a deleted skill comes back at `path`. */
export function commitSkillUpdate(
  desk: Desk,
  action: JournalEntry['action'],
  { path, skill }: { path: string; skill: Skill | undefined },
  update: SkillUpdate,
  { findHolder, mentioning = [] }: Preparation,
): ChangeResult {
  const record = readRecord(desk, path)
  const root = rootOfSkill(desk, update.path)
  const moves = update.path !== path
  const isRenamed = skill !== undefined && root.path === skill.root.path
  if (action !== 'disable' && (!isRenamed || update.name !== skill.name)) checkNameIsFree(findHolder, root, update.name)
  if (isRenamed) for (const refusal of refusalsBesideLinks(desk, findHolder, skill, update.name)) throw refusal
  if (moves) checkPlaceIsFree(desk, update.path, record.id)
  const changes = new ChangeSet(desk)
  const change = stageVersion(changes, skill, update, record.id)
  for (const move of update.moves ?? [])
    if (isPresent(move.from) && !changes.has(move.from)) stageLocalMovesBelow(changes, skill!, move, record.id)
  if (action === 'enable' || !skill) stageReturn(changes, record.id, update.path)
  if (moves && skill) stageOtherLinks(changes, skill, record.id, isRenamed ? update.path : undefined)
  if (moves) stageNewIdentity(changes, path)
  stageRecord(changes, { ...record, ...update.record, path: update.path })
  for (const each of [path, update.path])
    if (isInside(statePath(desk, 'disabled'), each)) changes.pruneWhenEmpty(rootOfSkill(desk, each).path)
  const edited = skill ? stageMentions(changes, mentioning, renameOf(skill, update, isRenamed)) : []
  const successors = successorsIn(edited).set(path, action === 'disable' ? [] : [change])
  stageSelection(changes, successors, update.isReviewed ? [change] : [])
  const left = leftBehind(changes, skill ? [skill] : [], [dirname(update.path)])
  return { ...changes.commit({ action, subject: update.name }), leftBehind: left }
}

function checkPlaceIsFree(desk: Desk, path: string, id: string): void {
  if (isOccupied(path)) throw new Refusal('name-taken', t('{0} already exists. Nothing was moved.', rootEntryOf(path)))
  checkNothingIsLeftAt(desk, path, { id })
}

/** Gives a deleted or disabled skill back the local files and the links that it lost when it left. */
function stageReturn(changes: ChangeSet, id: string, path: string): void {
  for (const { action, undone, skills, files, moves = [] } of readJournal(changes.desk)) {
    const left = (action === 'delete' || action === 'disable') && !undone && skills.find((skill) => skill.id === id)
    if (!left) continue
    const oldPath = left.from?.path ?? left.path
    const staysInRoot = dirname(rootEntryOf(path)) === dirname(rootEntryOf(oldPath)) && rootEntryOf(path) !== path
    for (const { from, to } of action === 'delete' && staysInRoot ? moves : [])
      changes.move(to.path, join(dirname(path), relative(dirname(oldPath), from.path)), id)
    for (const { path: link, before, after } of path === oldPath ? files : []) {
      const isLostLink = before && 'link' in before && after === null && !isInside(rootEntryOf(path), link)
      if (isLostLink && !isPresent(link)) changes.put(link, before, { owner: id })
    }
    return
  }
}

function stageLocalMovesBelow(changes: ChangeSet, { folder }: Skill, { from, to }: Move, owner: string): void {
  for (const path of listSkillFolder(folder).localFiles.map((each) => join(folder!, each)))
    if (isInside(from, path)) changes.move(path, join(to, relative(from, path)), owner)
}
