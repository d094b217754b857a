import { posix } from 'node:path'
import { MAX_SHARED_BYTES, MAX_SHARED_FILES } from '../../../base/limits.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { foldersAbove } from '../../../store/paths.ts'
import { localPartOf } from '../../../text/local-files.ts'
import { freeName } from '../finding/choose-skills.ts'
import type { SourceSkill } from '../finding/find-skills.ts'
import { below, folderOf, isWithin } from '../sources/file-index.ts'
import { PortableNames } from '../sources/portable-names.ts'
import type { SourceFile } from '../sources/source-file.ts'
import type { Pack } from './pack.ts'

/** Where each file of the source lies in an imported skill: its own files, and the shared files that it names. */
export class SkillLayout {
  /** The shared files, in the order in which they were added. */
  readonly shared: SourceFile[] = []
  readonly #pack: Pack
  readonly #skill: SourceSkill
  /** From a path in the source to the path in the skill. */
  readonly #places = new Map<string, string>()
  readonly #names = new PortableNames()
  readonly #sharedFolder: string
  #sharedBytes = 0

  constructor(pack: Pack, skill: SourceSkill) {
    this.#pack = pack
    this.#skill = skill
    this.#places.set(skill.file.path, SKILL_FILE)
    for (const { path } of skill.resources) {
      this.#places.set(path, below(skill.folder!, path))
      this.#names.admit(below(skill.folder!, path))
    }
    const topNames = new Set([...this.#places.values()].map((path) => path.split('/')[0]!.toLowerCase()))
    this.#sharedFolder = freeName('upstream', (name) => topNames.has(name))
  }

  placeOf({ path }: SourceFile): string {
    return this.#places.get(path)!
  }

  /** Adds the file or folder at `target` unless the skill has it, and returns its place. `undefined` if it cannot come. */
  include(target: string): string | undefined {
    const { folder } = this.#skill
    // A folder's skills are imported as skills, or not at all.
    const missing = this.#pack.source
      .find(target)
      .filter(({ path }) => !this.#places.has(path) && (path === target || !this.#holdsSkill(target, path)))
    const isInside = folder !== undefined && isWithin(folder, target)
    const place = isInside ? below(folder, target) : (this.#places.get(target) ?? this.#placeOutside(target))
    if (
      target === folder ||
      (missing.length === 0 && (isInside || this.#pack.source.find(target).some(({ path }) => this.#places.has(path))))
    )
      return place
    const files = missing.filter(
      ({ path, isLocal, fault, isSubmodule }) => !isLocal && !fault && !isSubmodule && !localPartOf(path),
    )
    const bytes = files.reduce((sum, file) => sum + file.bytes, this.#sharedBytes)
    if (files.length === 0 || this.shared.length + files.length > MAX_SHARED_FILES || bytes > MAX_SHARED_BYTES)
      return isInside ? place : undefined
    const added = files.filter((file) => this.#names.admit(place + file.path.slice(target.length)) === undefined)
    for (const { path } of added) this.#places.set(path, place + path.slice(target.length))
    this.shared.push(...added)
    this.#sharedBytes = bytes
    return added.length > 0 ? place : undefined
  }

  #holdsSkill(folder: string, path: string): boolean {
    const owner = this.#pack.ownerOf(path)?.folder
    return owner !== undefined && owner !== folder && isWithin(folder, owner)
  }

  /** Shared files keep their places among each other, so that a script still finds the modules beside it. */
  #placeOutside(target: string): string {
    const home = this.#skill.folder ?? folderOf(this.#skill.file.path)
    const common = ['', ...foldersAbove(`${home}/`)].findLast((folder) => folder !== target && isWithin(folder, target)) ?? ''
    const short = posix.join(this.#sharedFolder, below(common, target))
    const isTaken = this.shared.some((file) => this.placeOf(file) === short)
    return isTaken ? posix.join(this.#sharedFolder, '_', target) : short
  }
}
