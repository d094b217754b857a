import { existsSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { hashOf } from '../../base/hash.ts'
import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { holderOnDisk } from '../../library/changes/holders.ts'
import { findMentioning } from '../../library/changes/mentions.ts'
import { captureFiles, captureText, withoutLink } from '../../library/changes/skill-files.ts'
import { hashOfFileList, loadFileList, readFileList } from '../../library/skills/file-lists.ts'
import { ImportHistory } from '../../library/import-history.ts'
import { rootEntryOf } from '../../library/skills/links.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import { followProject, inSameProject } from '../../library/skills/projects.ts'
import { isSameSkill } from '../../library/skills/record-keys.ts'
import { readRecord } from '../../library/skills/records.ts'
import { readSkillFile, type Skill, skillAt } from '../../library/skills/skill.ts'
import { listVersions, type SkillVersion } from '../../library/skills/versions.ts'
import { readBlob } from '../../store/blobs.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isInside } from '../../store/paths.ts'
import { nameIn, parseSkill } from '../../text/front-matter/skill-file.ts'
import { type ChangeResult, commitSkillUpdate } from './change-skill.ts'
import type { RenameOptions } from './rename.ts'

/** Gives a skill the files, the name and the place of an earlier version. What it has now stays in its history. */
export async function restoreVersion(
  desk: Desk,
  path: string,
  version: SkillVersion,
  { cwds = [] }: RenameOptions = {},
): Promise<ChangeResult> {
  const found = skillAt(path, rootOfSkill(desk, path))
  const current = found && withoutLink(desk, found)
  const from = current?.path ?? path
  const to = pathOfVersion(desk, from, version)
  const name = nameIn(parseSkill(readBlob(desk, version.hash))) ?? basename(rootEntryOf(to), '.md')
  const isRenamed = current && (name !== current.name || to !== from)
  const mentioning = isRenamed ? await findMentioning(desk, current, cwds) : []
  return transact(desk, () => {
    const text = readBlob(desk, version.hash)
    const files = version.files === undefined ? undefined : loadFileList(desk, version.files)
    const record = readRecord(desk, from)
    const imported = new ImportHistory(desk).baseOfVersion(record.id, version, record.imported)
    const update = { path: to, name, text, files, record: { unreviewedSince: undefined, imported }, isReviewed: true }
    const subject = { path: from, skill: skillAt(from, rootOfSkill(desk, from)) }
    return commitSkillUpdate(desk, 'restore-version', subject, update, { findHolder: holderOnDisk, mentioning })
  })
}

/** Gives SKILL.md a stored text again, such as the one that was last approved. The other files and the place stay. */
export function restoreText(desk: Desk, path: string, hash: string): Promise<ChangeResult> {
  return restoreVersion(desk, path, { hash, files: undefined, path, at: '', origin: 'found', entryId: 0 })
}

/** A disabled skill stays disabled. No skill goes back to a session's shelf, or into a project that is gone. */
function pathOfVersion(desk: Desk, path: string, version: SkillVersion): string {
  if (version.path === path || [path, version.path].some((each) => isInside(statePath(desk, 'disabled'), each))) return path
  const root = rootOfSkill(desk, path)
  const old =
    inSameProject(desk, version.path, root.project === undefined ? [] : [root.project]) ?? followProject(desk, version.path)
  if (isSameSkill(desk, old, path) && existsSync(old)) return path
  const oldRoot = rootOfSkill(desk, old)
  const isInReach = oldRoot.shelf !== 'session' && existsSync(oldRoot.project ?? dirname(oldRoot.path))
  const wanted = isInReach ? old : join(root.path, relative(oldRoot.path, old))
  // A version of release 0.1.0 keeps today's other files, and a flat skill has no room for them.
  return version.files === undefined && rootEntryOf(wanted) === wanted ? path : wanted
}

/** The versions of the skill at `path`, oldest first. If it was edited by hand since the last one, that edit becomes a version. */
export async function listVersionsAt(desk: Desk, path: string): Promise<SkillVersion[]> {
  const { id } = readRecord(desk, path)
  const versions = await listVersions(desk, id)
  return versions.length > 0 && (await recordIfEdited(desk, path, versions)) ? listVersions(desk, id) : versions
}

/** Adds the skill's present files to its history, unless they are its latest version. */
export async function recordHandEdit(desk: Desk, path: string): Promise<void> {
  await recordIfEdited(desk, path, await listVersions(desk, readRecord(desk, path).id))
}

async function recordIfEdited(desk: Desk, path: string, versions: SkillVersion[]): Promise<boolean> {
  const editedSkill = (): Skill | undefined => {
    const skill = skillAt(path, rootOfSkill(desk, path))
    const last = versions.at(-1)
    if (!skill || skill.bytes > MAX_SKILL_BYTES) return undefined
    const hasSameFiles = last?.files === undefined || last.files === hashOfFileList(desk, readFileList(skill.folder))
    return hasSameFiles && last?.hash === hashOf(readSkillFile(path)) ? undefined : skill
  }
  if (!editedSkill()) return false
  return transact(desk, () => {
    const name = editedSkill()?.name
    if (name === undefined) return false
    const changes = new ChangeSet(desk)
    const { id } = readRecord(desk, path)
    changes.noteSkill({
      id,
      name,
      path,
      before: null,
      after: captureText(changes, path),
      filesAfter: captureFiles(changes, path),
    })
    changes.commit({ action: 'edit', subject: name })
    return true
  })
}
