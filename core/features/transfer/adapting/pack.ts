import { posix } from 'node:path'
import { foldersAbove } from '../../../store/paths.ts'
import { type Choice, chooseSkills } from '../finding/choose-skills.ts'
import { findSkills, type SourceSkill } from '../finding/find-skills.ts'
import { folderOf, isWithin } from '../sources/file-index.ts'
import type { Source } from '../sources/source.ts'

/** A source with its skills, which may refer to each other. */
export class Pack {
  readonly source: Source
  /** Every skill, also copies and those outside the folder that the person asked for. */
  readonly skills: SourceSkill[]
  readonly choice: Choice
  readonly #names = new Map<SourceSkill, string>()
  readonly #byPath = new Map<string, SourceSkill>()
  readonly #byFolderName = new Map<string, SourceSkill[]>()

  private constructor(source: Source, skills: SourceSkill[]) {
    this.source = source
    this.skills = skills
    this.choice = chooseSkills(skills.filter(({ file }) => isWithin(source.scope, file.path)))
    for (const { skill, name, copies } of this.choice.chosen) for (const each of [skill, ...copies]) this.#names.set(each, name)
    // An original comes before its copies.
    for (const skill of new Set([...this.choice.chosen.map((each) => each.skill), ...skills])) {
      this.#byPath.set(skill.file.path, skill).set(skill.folder ?? skill.file.path, skill)
      for (const key of new Set([skill.folderName, skill.name]))
        this.#byFolderName.set(key, [...(this.#byFolderName.get(key) ?? []), skill])
    }
  }

  static async read(source: Source): Promise<Pack> {
    return new Pack(source, await findSkills(source))
  }

  /** The name that a skill has, or will have, on a shelf. */
  nameOf(skill: SourceSkill): string {
    return this.#names.get(skill) ?? skill.name
  }

  rename(skill: SourceSkill, name: string): void {
    this.#names.set(skill, name)
  }

  /** The skill whose folder or SKILL.md is at `path`. */
  skillAt(path: string): SourceSkill | undefined {
    return this.#byPath.get(path)
  }

  /** The innermost skill that has this file. */
  ownerOf(path: string): SourceSkill | undefined {
    return ['', ...foldersAbove(path)].map((folder) => this.#byPath.get(folder)).findLast(Boolean)
  }

  /** The skills with this name, or in a folder of this name. */
  skillsCalled(name: string): SourceSkill[] {
    return this.#byFolderName.get(name) ?? []
  }

  /** What a plugin's variable stands for: the nearest folder with a plugin's manifest, or else the one that holds `skills`. */
  pluginFolderOf({ file }: SourceSkill): string {
    const folders = ['', ...foldersAbove(file.path)]
    const hasManifest = (folder: string): boolean => this.source.find(posix.join(folder, '.claude-plugin/plugin.json')).length > 0
    return folders.findLast(hasManifest) ?? folderOf(folders.findLast((folder) => posix.basename(folder) === 'skills') ?? '')
  }
}
