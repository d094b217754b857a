import { posix } from 'node:path'
import { SKILL_FILE } from '../library/locate.ts'
import { t } from '../messages.ts'
import { isPortablePath } from '../state/paths.ts'
import type { SourceFile } from './source-file.ts'

/** A skill in a source, with the paths of its resources taken from its own folder. */
export interface SourceSkill {
  file: SourceFile
  /** The name of its folder, or of a flat file; empty for a skill at the top of the source. */
  folderName: string
  resources: SourceFile[]
  /** A flat file is a skill only if it reads like one: it may as well be a README. */
  isFlat: boolean
}

function foldersAbove(path: string): string[] {
  const segments = path.split('/').slice(0, -1)
  return ['', ...segments.map((_, index) => `${segments.slice(0, index + 1).join('/')}/`)]
}

/** Sorts files into skills, at any depth. A SKILL.md inside another skill is one of that skill's resources. */
export function groupSkills(files: SourceFile[]): SourceSkill[] {
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const byFolder = new Map<string, SourceSkill>()
  for (const file of sorted) {
    const name = posix.basename(file.path)
    const folder = file.path.slice(0, -name.length)
    if (name.toLowerCase() === SKILL_FILE.toLowerCase() && !byFolder.has(folder)) {
      byFolder.set(folder, { file, folderName: posix.basename(folder), resources: [], isFlat: false })
    }
  }
  const skills: SourceSkill[] = []
  for (const file of sorted) {
    const folders = foldersAbove(file.path)
    const folder = folders.find((each) => byFolder.has(each))
    const skill = folder === undefined ? undefined : byFolder.get(folder)
    if (skill?.file === file) skills.push(skill)
    else if (skill) skill.resources.push({ ...file, path: file.path.slice(folder!.length) })
    else if (/\.md$/i.test(file.path) && (folders.length <= 2 || folders.at(-1)!.endsWith('/skills/'))) {
      skills.push({ file, folderName: posix.basename(file.path).slice(0, -3), resources: [], isFlat: true })
    }
  }
  return skills
}

/** Why the skill's files cannot be written as they are on every system, if there is a reason. */
export function faultOfFiles({ file, resources }: SourceSkill): string | undefined {
  const fold = (path: string): string => path.normalize().toLowerCase()
  const taken = new Set([
    fold(SKILL_FILE),
    ...resources.flatMap(({ path }) => foldersAbove(fold(path)).map((folder) => folder.slice(0, -1))),
  ])
  for (const { path, fault } of resources) {
    if (fault) return fault
    if (path.includes('\uFFFD')) return t('The name of {0} is not in UTF-8. Unpack the archive and import the folder.', path)
    if (!isPortablePath(path)) return t('{0} is a file name that Windows reserves or does not allow.', path)
    if (taken.has(fold(path))) return t('{0} clashes with another file or folder of the same name.', path)
    taken.add(fold(path))
  }
  return file.fault
}
