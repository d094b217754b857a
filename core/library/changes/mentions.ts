// Skills name each other as `/name`, and each other's files by relative paths. A rename keeps those mentions right.
import { applyEdits, type Edit } from '../../text/text-edits.ts'
import { isUtf8 } from 'node:buffer'
import { basename, dirname, join } from 'node:path'
import { flatMapInSlices } from '../../base/slices.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { SkillChange } from '../../store/journal/entry.ts'
import { isSameRealPath } from '../../store/paths.ts'
import { findSlashNames } from '../../text/slash-names.ts'
import { readSmallText } from '../references/disk.ts'
import { editsForMoves, markdownFilesIn, type Move } from '../references/move-resource.ts'
import { encodePath } from '../references/references.ts'
import { fileWithText, readFileList, textOf, type VersionFiles } from '../skills/file-lists.ts'
import { rootEntryOf } from '../skills/links.ts'
import { readRecord } from '../skills/records.ts'
import { listRoots, projectRoots } from '../skills/roots.ts'
import { scanLibrary } from '../skills/scan.ts'
import { readSkillFile, type Skill, skillAt } from '../skills/skill.ts'
import { isEditable } from './placement.ts'
import { stageVersion } from './skill-files.ts'

export interface Rename {
  /** Absent if the skill keeps its name. */
  name?: { from: string; to: string } | undefined
  /** The folders and files that move, by absolute path. */
  moves: Move[]
}

/** What other skills must follow when `skill` gets a new name or path. A path to another root would hold on one machine only. */
export function renameOf(
  skill: Skill,
  next: { name: string; path: string; moves?: Move[] | undefined },
  isInSameRoot: boolean,
): Rename {
  const own = isInSameRoot && next.path !== skill.path ? [{ from: rootEntryOf(skill.path), to: rootEntryOf(next.path) }] : []
  return {
    name: next.name === skill.name ? undefined : { from: skill.name, to: next.name },
    moves: [...own, ...(next.moves ?? [])],
  }
}

/** The other skills that may mention `skill`, found without holding up the event loop. `cwds` adds those projects' skills. */
export async function findMentioning(desk: Desk, skill: Skill, cwds: string[]): Promise<Skill[]> {
  const { root, name, path } = skill
  const roots =
    root.project !== undefined ? projectRoots(root.project) : root.source.startsWith('user') ? listRoots(desk, { cwds }) : [root]
  const { skills } = await scanLibrary(roots)
  // In a project that has a skill of the same name, the name means that skill.
  const ownNamesakes = skills.filter((other) => other.name === name && other.root.project !== root.project)
  const words = [`/${name}`, `/${encodePath(basename(rootEntryOf(path)))}`]
  return flatMapInSlices(skills, (other) => {
    if (ownNamesakes.some((namesake) => namesake.root.project === other.root.project) && other.root.project !== root.project)
      return []
    const files = other.folder === undefined ? [other.path] : markdownFilesIn(other.folder)
    const mentions = files.map(readSmallText).some((text) => words.some((word) => text?.includes(word)))
    return mentions && !isSameRealPath(other.path, path) && isEditable(other) ? [other] : []
  })
}

/** The text and files that a skill has once its mentions follow the rename. `text` is absent if SKILL.md needs no change. */
export function withMentionsRenamed(
  desk: Desk,
  { path, folder }: Skill,
  rename: Rename,
): { text: string | undefined; files: VersionFiles; isChanged: boolean } {
  const edit = (file: string, text: string | undefined): string | undefined => {
    const edited = text && applyEdits(text, editsForRename({ path: file, text }, folder ?? dirname(path), rename))
    return edited === text ? undefined : edited
  }
  const bytes = readSkillFile(path)
  const text = edit(path, isUtf8(bytes) ? bytes.toString() : undefined)
  const files = readFileList(folder)
  let isChanged = text !== undefined
  for (const [resource, file] of files) {
    const edited = /\.md$/i.test(resource) ? edit(join(folder!, resource), textOf(desk, file)) : undefined
    if (edited !== undefined) files.set(resource, fileWithText(edited, file))
    isChanged ||= edited !== undefined
  }
  return { text, files, isChanged }
}

/** Stages the edits that the rename needs in other skills, and returns a change for each skill that was edited. */
export function stageMentions(changes: ChangeSet, skills: Skill[], rename: Rename): SkillChange[] {
  const { desk } = changes
  return skills.flatMap(({ path, root }) => {
    const skill = changes.has(path) ? undefined : skillAt(path, root)
    const next = skill && withMentionsRenamed(desk, skill, rename)
    return skill && next?.isChanged
      ? stageVersion(changes, skill, { ...next, path, name: skill.name }, readRecord(desk, path).id)
      : []
  })
}

export function editsForRename(file: { path: string; text: string }, skillFolder: string, { name, moves }: Rename): Edit[] {
  const named = name ? findSlashNames(file.text).filter((mention) => mention.name === name.from) : []
  return [
    ...editsForMoves(file, skillFolder, moves),
    ...named.map(({ start, end }) => ({ start, end, text: `/${name!.to}` })),
  ].sort((a, b) => a.start - b.start)
}
