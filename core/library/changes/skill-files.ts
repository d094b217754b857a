import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { storeBlob } from '../../store/blobs.ts'
import { isLink, unlessMissing } from '../../store/files.ts'
import { newId } from '../../store/ids.ts'
import type { ChangeSet } from '../../store/journal/change-set.ts'
import type { SkillChange } from '../../store/journal/entry.ts'
import { listKeptFolders } from '../../store/journal/file-state.ts'
import { isInside } from '../../store/paths.ts'
import { blankRecord, readRecord, stageRecord, withoutMarks } from '../skills/records.ts'
import { listResources } from '../skills/resources.ts'
import { readSkillFile, type Skill } from '../skills/skill.ts'

/** Stores the SKILL.md at `path` and returns its hash, or `null` if the file is missing. */
export function captureText(changes: ChangeSet, path: string): string | null {
  const content = unlessMissing(() => readSkillFile(path))
  return content ? storeBlob(changes.desk, content) : null
}

/** Writes a SKILL.md, through a link if it is one, and returns the text's hash. */
export function stageText(changes: ChangeSet, path: string, text: string | Uint8Array, owner: string): string {
  return changes.write(isLink(path) ? realpathSync(path) : path, text, owner)
}

export interface Resource {
  /** The folder that holds the resource. */
  from: string
  path: string
  /** Its path in the new folder, if that differs. */
  renamed?: string
}

export function resourcesOf(folder: string | undefined): Resource[] {
  return folder === undefined ? [] : listResources(folder).map((path) => ({ from: folder, path }))
}

/** Copies a file or link into a skill's folder. */
export function stageCopy(changes: ChangeSet, { from, path, renamed = path }: Resource, folder: string, owner: string): void {
  const target = join(folder, renamed)
  checkStaysInside(folder, target)
  const state = changes.capture(join(from, path))
  if (!state) throw new Refusal('invalid', t('{0} cannot be copied: it has gone, or its name is not UTF-8.', join(from, path)))
  changes.put(target, 'link' in state ? { link: portableLink(from, path, state.link) } : state, { owner })
}

/** Makes a link survive a move of its folder: relative if the target is inside the folder, and absolute otherwise. */
function portableLink(folder: string, path: string, link: string): string {
  const leadsTo = resolve(realpathSync(folder), dirname(path), link)
  const base = [realpathSync(folder), folder].find((each) => isInside(each, leadsTo))
  return base === undefined ? leadsTo : relative(join(base, dirname(path)), leadsTo) || '.'
}

/** Removes a skill's files from its root. For a linked skill, only the link is removed. */
export function stageRemoval(changes: ChangeSet, { path, folder, name, root }: Skill, owner: string): void {
  if (root.source === 'bundled') throw new Refusal('read-only', t('{0} ships with DSH and cannot be changed.', name))
  if (folder !== undefined && isLink(folder)) return changes.remove(folder, owner)
  for (const file of [path, ...resourcesOf(folder).map((resource) => join(resource.from, resource.path))])
    changes.remove(file, owner)
  if (folder !== undefined) changes.pruneWhenEmpty(folder, listKeptFolders(folder))
}

/** Removes a skill's files, marks and approvals. The journal keeps the files, and the history stays with the path. */
export function stageRetirement(changes: ChangeSet, skill: Skill): SkillChange {
  const record = readRecord(changes.desk, skill.path)
  const { id, path } = record
  stageRemoval(changes, skill, id)
  stageRecord(changes, withoutMarks(record))
  return changes.noteSkill({ id, name: skill.name, path, before: captureText(changes, path), after: null })
}

/** Gives a new id to a path that a skill has left, so that the next skill there starts its own history. */
export function stageNewIdentity(changes: ChangeSet, path: string): void {
  stageRecord(changes, blankRecord(path, newId()))
}

function checkStaysInside(folder: string, path: string): void {
  let existing = dirname(path)
  while (!existsSync(existing) && existing !== folder) existing = dirname(existing)
  if (existing !== folder && !isInside(realpathSync(folder), realpathSync(existing))) {
    throw new Refusal('invalid', t('{0} would be written through a link that leaves the skill’s folder.', path))
  }
}
