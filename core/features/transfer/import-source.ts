import { setImmediate as nextTurn } from 'node:timers/promises'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Desk } from '../../store/desk.ts'
import { type AdaptedSkill, adaptSkill, loadSkills } from './adapting/adapt-skill.ts'
import { Pack } from './adapting/pack.ts'
import type { SourceSkill } from './finding/find-skills.ts'
import { below, isWithin } from './sources/file-index.ts'
import { checkTotalSize, type TransferOptions } from './sources/source-file.ts'
import type { Source } from './sources/source.ts'
import { EarlierImports, type Relation } from './upstream/earlier-imports.ts'

/** A skill of the source, read and compared with what the person has. `path` is its path in the source. */
export type Examined =
  | { path: string; copies: string[]; skill: AdaptedSkill; relation: Relation }
  | { path: string; found: SourceSkill; refusal: string }

const LISTED_NAMES = 30

/** An open source, from which the person chooses skills. Close it when you are done. */
export class ImportSource {
  readonly pack: Pack
  earlier!: EarlierImports
  readonly #desk: Desk
  readonly #cwds: string[]

  private constructor(desk: Desk, pack: Pack, cwds: string[]) {
    this.#cwds = cwds
    this.#desk = desk
    this.pack = pack
  }

  /** Closes the source if it has no skill. */
  static async read(desk: Desk, source: Source, cwds: string[]): Promise<ImportSource> {
    try {
      const pack = await Pack.read(source)
      const opened = new ImportSource(desk, pack, cwds)
      if (pack.choice.chosen.length + pack.choice.passedOver.length > 0) return opened
      const label = source.git && source.scope ? `${source.label}: ${source.scope}` : source.label
      const noSkill = t('{0} holds no skill: no SKILL.md, and no Markdown file with front matter.', label)
      throw new Refusal('not-found', [noSkill, ...opened.describeSubmodules()].join(' '))
    } catch (error) {
      source.close()
      throw error
    }
  }

  close(): void {
    this.pack.source.close()
  }

  /** A sentence about the submodules that may hold further skills, if there are any. */
  describeSubmodules(): string[] {
    const { pack } = this
    const { files, scope } = pack.source
    const paths = files.flatMap(({ path, isSubmodule }) =>
      isSubmodule && isWithin(scope, path) && !pack.ownerOf(path) ? path : [],
    )
    if (paths.length === 0) return []
    return [t('Submodules are not read: {0}. If one holds skills, import its own repository.', firstOf(paths))]
  }

  pathOf({ file }: SourceSkill): string {
    const { scope } = this.pack.source
    return scope === file.path ? scope : below(scope, file.path)
  }

  /** Compares the source with the library as it is now, and settles the skills' names. */
  async #refresh(signal: AbortSignal | undefined): Promise<void> {
    const { pack } = this
    const git = pack.source.git?.repository.git
    if (git) git.options = { ...git.options, signal }
    this.earlier = await EarlierImports.read(this.#desk, pack, this.#cwds, signal)
    for (const { skill, name, copies } of pack.choice.chosen)
      for (const each of [skill, ...copies])
        pack.rename(each, each.name === skill.name ? this.earlier.nameFor(skill, name) : each.name)
  }

  /** Reads the skills with these names or paths, or all that the author meant. */
  async examine(names: string[], { signal, onProgress }: TransferOptions): Promise<Examined[]> {
    const { pack } = this
    await this.#refresh(signal)
    const skills =
      names.length > 0
        ? [...new Set(names.flatMap((name) => this.#skillsFor(name)))]
        : pack.choice.chosen.map(({ skill }) => skill)
    const copies = new Map(pack.choice.chosen.map((each) => [each.skill, each.copies.map((copy) => this.pathOf(copy))]))
    await loadSkills(pack.source, skills)
    const examined: Examined[] = []
    let bytes = 0
    for (const found of skills) {
      await nextTurn()
      signal?.throwIfAborted()
      onProgress?.(examined.length, skills.length)
      const [path, skill] = [this.pathOf(found), await adaptSkill(pack, found)]
      // Each skill gets its own copy of a shared file.
      if (typeof skill !== 'string')
        for (const { content } of skill.resources) checkTotalSize(pack.source.label, (bytes += content.length))
      examined.push(
        typeof skill === 'string'
          ? { path, found, refusal: skill }
          : { path, copies: copies.get(found) ?? [], skill, relation: this.earlier.relationOf(skill) },
      )
    }
    return examined
  }

  /** A path also reaches a copy, or a skill that was passed over. */
  #skillsFor(word: string): SourceSkill[] {
    const { pack } = this
    const { scope, label } = pack.source
    const chosen = pack.choice.chosen.map(({ skill }) => skill)
    const path = word.replace(/^\.\/|\/$/g, '')
    const atPath = [path, `${scope}/${path}`]
      .flatMap((each) => pack.skillAt(each) ?? [])
      .filter(({ file }) => isWithin(scope, file.path))
    const searches = [
      () => chosen.filter((skill) => pack.nameOf(skill) === word),
      () => atPath.slice(0, 1),
      () =>
        chosen.filter(({ name, writtenName, folderName }) =>
          [name, writtenName, folderName].some((each) => each.toLowerCase() === word.toLowerCase()),
        ),
    ]
    for (const search of searches) {
      const found = search()
      if (found.length > 0) return found
    }
    const names = firstOf(chosen.map((skill) => pack.nameOf(skill)))
    throw new Refusal('not-found', t('{0} has no skill "{1}". It has: {2}', label, word, names))
  }
}

function firstOf(names: string[]): string {
  return [...names.slice(0, LISTED_NAMES), ...(names.length > LISTED_NAMES ? ['…'] : [])].join(', ')
}
