import { posix } from 'node:path'
import { foldersAbove } from '../../store/paths.ts'
import { isSkillFileName, type SourceFile } from './source-file.ts'

/** A skill in a source. The paths of its resources are relative to its folder. */
export interface SourceSkill {
  file: SourceFile
  /** The name of its folder, or of a flat file; empty for a skill at the top of the source. */
  folderName: string
  resources: SourceFile[]
  /** A flat file may be a README, so it counts as a skill only if its content looks like one. */
  isFlat: boolean
}

/** Sorts files into skills, at any depth. A SKILL.md inside another skill is one of that skill's resources. */
export function groupSkills(files: SourceFile[]): SourceSkill[] {
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const byFolder = new Map<string, SourceSkill>()
  for (const file of sorted) {
    const folder = foldersAbove(file.path).at(-1) ?? ''
    if (isSkillFileName(posix.basename(file.path)) && !byFolder.has(folder)) {
      byFolder.set(folder, { file, folderName: posix.basename(folder), resources: [], isFlat: false })
    }
  }
  const skills: SourceSkill[] = []
  for (const file of sorted) {
    const folders = foldersAbove(file.path)
    const folder = ['', ...folders].find((each) => byFolder.has(each))
    const skill = folder === undefined ? undefined : byFolder.get(folder)
    if (skill?.file === file) skills.push(skill)
    else if (skill) skill.resources.push({ ...file, path: folder ? file.path.slice(folder.length + 1) : file.path })
    else if (/\.md$/i.test(file.path) && (folders.length <= 1 || folders.at(-1)!.endsWith('/skills'))) {
      skills.push({ file, folderName: posix.basename(file.path).slice(0, -3), resources: [], isFlat: true })
    }
  }
  return skills
}
