import { isUtf8 } from 'node:buffer'
import { existsSync } from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { holderOnDisk, scanAhead } from '../../library/changes/holders.ts'
import { findMentioning, withMentionsRenamed } from '../../library/changes/mentions.ts'
import { pathAfterRename } from '../../library/changes/placement.ts'
import { withoutLink } from '../../library/changes/skill-files.ts'
import type { Move } from '../../library/references/move-resource.ts'
import { rootEntryOf } from '../../library/skills/links.ts'
import { rootContaining, rootOfSkill, SKILL_FILE, skillFileIn } from '../../library/skills/locate.ts'
import { readRecord } from '../../library/skills/records.ts'
import { readSkillFile, requireSkill, type Skill, skillAt } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { isPresent, moveTree } from '../../store/files.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isInside, isPortablePath, isSameRealPath } from '../../store/paths.ts'
import { setField } from '../../text/front-matter/edit-front-matter.ts'
import { isSkillName, requireSkillName } from '../../text/front-matter/skill-name.ts'
import { localPartOf } from '../../text/local-files.ts'
import { type ChangeResult, commitSkillUpdate, type Preparation } from './change-skill.ts'

export interface RenameOptions {
  /** Working folders. Mentions of a user skill are also updated in their projects. */
  cwds?: string[]
}

/** Changes a skill's name and its folder's name, and updates the skills that mention it. */
export async function renameSkill(
  desk: Desk,
  path: string,
  name: string,
  { cwds = [] }: RenameOptions = {},
): Promise<ChangeResult> {
  requireSkillName(name)
  const skill = withoutLink(desk, requireSkill(desk, path))
  const preparation = await prepareRename(desk, skill, cwds)
  return transact(desk, () => commitRename(desk, requireSkill(desk, skill.path), pathAfterRename(skill, name), name, preparation))
}

/** Renames a file or folder inside a skill, and updates the paths to it in this skill and in others. Both paths are absolute. */
export async function renameSkillFile(
  desk: Desk,
  path: string,
  move: Move,
  { cwds = [] }: RenameOptions = {},
): Promise<ChangeResult> {
  const preparation = await prepareRename(desk, requireSkill(desk, path), cwds)
  return transact(desk, () => commitFileRename(desk, requireSkill(desk, path), move, preparation))
}

/**
 * Takes over a rename that a file manager has already made, of a skill or of a file in one. The result is the same as if Skill Desk
 * had made it. Returns `undefined` if the rename concerns no skill on a shelf.
 */
export async function followRename(desk: Desk, move: Move, { cwds = [] }: RenameOptions = {}): Promise<ChangeResult | undefined> {
  const subject = subjectOfRename(desk, move, move.to)
  if (!subject) return undefined
  const now = requireSkill(desk, subject.newPath)
  const preparation = await prepareRename(desk, { ...now, path: subject.path, root: rootOfSkill(desk, subject.path) }, cwds)
  return transact(desk, () => {
    // The journal records the files as they were, so they are put back for a moment.
    if (isPresent(move.from) && !isSameRealPath(move.from, move.to)) return undefined
    moveTree(move.to, move.from)
    try {
      const skill = requireSkill(desk, subject.path)
      if (subject.path === subject.newPath) return commitFileRename(desk, skill, move, preparation)
      const [oldName, newName] = [move.from, move.to].map((entry) => basename(entry, skill.folder ? '' : '.md')) as [
        string,
        string,
      ]
      const follows = oldName === skill.name && isSkillName(newName) && skill.fields && !holderOnDisk(now.root, newName)
      return commitRename(desk, skill, subject.newPath, follows ? newName : skill.name, {
        ...preparation,
        findHolder: () => undefined,
      })
    } catch (error) {
      moveTree(move.from, move.to)
      throw error
    }
  })
}

/** The skill on a shelf that a rename moves, or inside which it moves a file. `present` is the side of the move that exists. */
export function subjectOfRename(desk: Desk, { from, to }: Move, present: string): { path: string; newPath: string } | undefined {
  const [oldRoot, newRoot] = [from, to].map((each) => rootContaining(desk, each))
  if (!oldRoot || !newRoot || from === oldRoot.path || to === newRoot.path) return undefined
  if (dirname(from) === oldRoot.path && dirname(to) === newRoot.path) {
    if (existsSync(skillFileIn(present))) return { path: skillFileIn(from), newPath: skillFileIn(to) }
    return from.endsWith('.md') && to.endsWith('.md') && skillAt(present, oldRoot) ? { path: from, newPath: to } : undefined
  }
  const folder = join(oldRoot.path, relative(oldRoot.path, from).split(sep)[0]!)
  const path = skillFileIn(folder)
  const isResource = (each: string): boolean =>
    each !== path && each !== folder && isInside(folder, each) && !localPartOf(relative(folder, each).replaceAll(sep, '/'))
  return isResource(from) && isResource(to) && existsSync(path) ? { path, newPath: path } : undefined
}

export async function prepareRename(desk: Desk, skill: Skill, cwds: string[]): Promise<Preparation> {
  return { findHolder: await scanAhead(desk, [skill.root]), mentioning: await findMentioning(desk, skill, cwds) }
}

function commitRename(desk: Desk, skill: Skill, path: string, name: string, preparation: Preparation): ChangeResult {
  const saved = readSkillFile(skill.path)
  if (!isUtf8(saved)) throw new Refusal('invalid', t('{0} is not UTF-8 text. Save it as UTF-8 first.', skill.path))
  const isSameRoot = rootOfSkill(desk, path).path === skill.root.path
  const own = withMentionsRenamed(desk, skill, { name: { from: skill.name, to: name }, moves: [] })
  const text = name === skill.name && skill.fields ? undefined : setField(own.text ?? saved.toString(), 'name', name)
  if (path === skill.path && (text ?? saved.toString()) === saved.toString())
    throw new Refusal('invalid', t('{0} already has that name.', name))
  const home = readRecord(desk, skill.path).disabledFrom?.path
  const record =
    home === undefined ? {} : { disabledFrom: { path: join(dirname(rootEntryOf(home)), relative(skill.root.path, path)) } }
  return commitSkillUpdate(
    desk,
    isSameRoot ? 'rename' : 'move',
    { path: skill.path, skill },
    { path, name, text, files: own.files, record },
    preparation,
  )
}

function commitFileRename(desk: Desk, skill: Skill, move: Move, preparation: Preparation): ChangeResult {
  const { path, name, folder = '' } = skill
  const [from, to] = [move.from, move.to].map((each) => relative(folder, each).replaceAll(sep, '/')) as [string, string]
  if (!isPortablePath(to) || to === SKILL_FILE)
    throw new Refusal('invalid', t('"{0}" cannot be the path of a file in a skill.', to))
  if (isPresent(move.to) && !isSameRealPath(move.from, move.to))
    throw new Refusal('name-taken', t('{0} already exists. Nothing was moved.', move.to))
  const own = withMentionsRenamed(desk, skill, { moves: [move] })
  const renamed = (each: string): string => (each === from || each.startsWith(`${from}/`) ? to + each.slice(from.length) : each)
  if (![...own.files.keys()].some((each) => renamed(each) !== each))
    throw new Refusal('not-found', t('There is no file or folder {0}.', move.from))
  const files = new Map([...own.files].map(([each, file]) => [renamed(each), file]))
  return commitSkillUpdate(desk, 'rename', { path, skill }, { path, name, text: own.text, files, moves: [move] }, preparation)
}
