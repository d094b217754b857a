// Relates a skill that is being imported to what the person already has.
import { dirname } from 'node:path'
import { hashOf } from '../../../base/hash.ts'
import { Refusal } from '../../../base/refusal.ts'
import { type Candidate, candidateFile, listPending, targetsOf } from '../../../library/candidate.ts'
import { differingPaths, loadFileList, readFileList, type VersionFiles } from '../../../library/skills/file-lists.ts'
import type { ImportedVersion } from '../../../library/skills/imported.ts'
import { rootOfSkill } from '../../../library/skills/locate.ts'
import { inSameProject } from '../../../library/skills/projects.ts'
import { findProject, userRoots } from '../../../library/skills/roots.ts'
import { scanLibrary } from '../../../library/skills/scan.ts'
import type { Skill } from '../../../library/skills/skill.ts'
import type { Desk } from '../../../store/desk.ts'
import { readIfPresent } from '../../../store/files.ts'
import { byName } from '../../checks/index.ts'
import { type BaseSkill, fileListOf } from '../../review/index.ts'
import type { AdaptedSkill } from '../adapting/adapt-skill.ts'
import type { Pack } from '../adapting/pack.ts'
import { freeName, qualifiedName } from '../finding/choose-skills.ts'
import type { SourceSkill } from '../finding/find-skills.ts'
import { below } from '../sources/file-index.ts'
import { repositoryKey } from '../sources/git-address.ts'
import type { Source } from '../sources/source.ts'
import { type EarlierImport, listEarlierImports } from './imported-skills.ts'

export type Relation =
  /** `toFollow` is the path of the person's copy, if that does not yet follow this repository and ref. */
  | { kind: 'present'; toFollow?: string | undefined }
  | { kind: 'new'; replaces: Skill | undefined }
  | { kind: 'update'; target: BaseSkill; previous: ImportedVersion | undefined }

/** What the person already has. */
interface Holdings {
  pending: Candidate[]
  shelved: Skill[]
  imports: EarlierImport[]
  /** The commits that skills were imported at from another address, and that this repository has too: it moved, or is a fork. */
  knownCommits: Set<string | undefined>
}

export class EarlierImports {
  readonly pending: Candidate[]
  readonly #desk: Desk
  readonly #source: Source
  readonly #waiting: Map<string, Candidate[]>
  readonly #onShelf: Map<string, Skill[]>
  readonly #imports: Map<string, EarlierImport[]>
  /** What came from this source, accepted or waiting, by its path there. */
  readonly #byFile: Map<string | undefined, ImportedVersion>
  /** The names that skills from other repositories have. */
  readonly #foreignNames: Set<string>

  private constructor(desk: Desk, source: Source, { pending, shelved, imports, knownCommits }: Holdings) {
    this.#desk = desk
    this.#source = source
    this.pending = pending
    this.#waiting = byName(pending)
    this.#onShelf = byName(shelved)
    const isRelated = (version: ImportedVersion | undefined): boolean =>
      isFrom(source, version) || knownCommits.has(version?.commit)
    // A project's skill is updated only from the source that it came from.
    const inReach = imports.filter(({ path, imported }) => isRelated(imported) || rootOfSkill(desk, path).shelf === 'user')
    const isForeign = (version: ImportedVersion | undefined): boolean =>
      Boolean(source.git && version?.commit && !isRelated(version))
    const versions = versionsIn(pending, inReach)
    this.#imports = byName(inReach.filter(({ imported }) => !isForeign(imported)))
    this.#byFile = new Map(versions.filter(isRelated).map((version) => [version.file, version]))
    this.#foreignNames = new Set(versions.filter(isForeign).map(({ name }) => name))
  }

  /** A project's skills count only if one of `cwds` is in that project. */
  static async read(
    desk: Desk,
    { source, choice }: Pack,
    cwds: string[],
    signal: AbortSignal | undefined,
  ): Promise<EarlierImports> {
    const projects = cwds.map(findProject)
    const isHere = ({ path }: { path: string }): boolean =>
      rootOfSkill(desk, path).project === undefined || inSameProject(desk, path, projects) !== undefined
    const pending = listPending(desk).filter((candidate) => targetsOf(candidate).every(isHere))
    const imports = (await listEarlierImports(desk, cwds, signal)).filter(isHere)
    const names = new Set(choice.chosen.map(({ name }) => name))
    const namesakes = versionsIn(pending, imports).filter((version) => names.has(version.name) && !isFrom(source, version))
    const knownCommits = await commitsKnownTo(source, namesakes)
    const shelved = (await scanLibrary(userRoots(desk), signal)).skills
    return new EarlierImports(desk, source, { pending, shelved, imports, knownCommits })
  }

  has(name: string): boolean {
    return this.#onShelf.has(name) || this.#waiting.has(name) || this.#imports.has(name)
  }

  /** A skill keeps the name that it was imported under. It does not take the name of a skill from another repository. */
  nameFor(skill: SourceSkill, proposed: string): string {
    const earlier = this.#byFile.get(fileInSource(this.#source, skill))
    if (earlier) return nameAfterUpdate(earlier, skill)
    if (!this.#foreignNames.has(proposed)) return proposed
    const [owner = '', repository = ''] = repositoryKey(this.#source.label).split('/').slice(-2)
    return freeName(qualifiedName(repository.includes('skill') ? owner : repository, proposed), (name) =>
      this.#foreignNames.has(name),
    )
  }

  relationOf(skill: AdaptedSkill): Relation {
    const desk = this.#desk
    const isWaiting = (candidate: Candidate): boolean => {
      const file = candidateFile(desk, candidate, candidate.proposals[0]!)
      const imported = importedIn(candidate)
      if (!imported) return isOnDisk(skill, file, dirname(file))
      const followsOtherRef = isFrom(this.#source, imported) && imported.ref !== this.#source.git?.repository.address.ref
      return !followsOtherRef && isImportedVersion(desk, skill, imported)
    }
    if (this.#waiting.get(skill.name)?.some(isWaiting)) return { kind: 'present' }
    const earlierName = this.#byFile.get(fileInSource(this.#source, skill.found))?.name ?? skill.name
    const namesakes = this.#imports.get(earlierName)
    const earlier = namesakes?.find(({ imported }) => isFrom(this.#source, imported)) ?? namesakes?.[0]
    const shelved = this.#onShelf.get(skill.name)
    const same = shelved?.find(({ path, folder }) => isOnDisk(skill, path, folder))
    const { git } = this.#source
    const follows = isFrom(this.#source, earlier?.imported) && earlier?.imported?.ref === git?.repository.address.ref
    const present = (path: string): Relation => ({ kind: 'present', toFollow: git && !follows ? path : undefined })
    const target = earlier?.readBase()
    // Nothing tells a repository that moved from a fork that the person is only looking at, so the switch needs an accept.
    if (target && git && earlier!.imported?.commit && !isFrom(this.#source, earlier!.imported))
      return { kind: 'update', target, previous: earlier!.imported }
    if (same) return present(same.path)
    if (!target) return { kind: 'new', replaces: shelved?.[0] }
    if (isSameVersion(skill, hashOf(target.text), loadFileList(desk, target.files!))) return present(target.path)
    return { kind: 'update', target, previous: earlier!.imported }
  }
}

function versionsIn(pending: Candidate[], imports: EarlierImport[]): ImportedVersion[] {
  return [...pending.map(importedIn), ...imports.map(({ imported }) => imported)].filter((each) => each !== undefined)
}

async function commitsKnownTo({ git }: Source, versions: ImportedVersion[]): Promise<Set<string>> {
  const known = new Set<string>()
  for (const commit of new Set(versions.flatMap((version) => version.commit ?? []))) {
    const isKnown = await git?.repository.knows(commit).catch((error: unknown) => {
      // A history that is too large to download must not stop the import.
      if (!(error instanceof Refusal)) throw error
    })
    if (isKnown) known.add(commit)
  }
  return known
}

export function importedIn({ proposals }: Candidate): ImportedVersion | undefined {
  return proposals[0]!.imported
}

export function isFrom({ label, git }: Source, version: ImportedVersion | undefined): boolean {
  if (!version || Boolean(git) !== Boolean(version.commit)) return false
  return git ? repositoryKey(version.source) === repositoryKey(label) : version.source === label
}

/** A repository's paths start at its top, and a folder's in the folder that the person named. */
export function fileInSource({ git, scope }: Source, { file }: SourceSkill): string {
  return git ? file.path : below(scope, file.path)
}

/** A skill takes a new name only if its author gave it one. */
export function nameAfterUpdate(
  { name, nameAtSource = name }: Pick<ImportedVersion, 'name' | 'nameAtSource'>,
  skill: SourceSkill,
): string {
  return nameAtSource === skill.name ? name : skill.name
}

export function isImportedVersion(desk: Desk, skill: AdaptedSkill, { hash, files }: ImportedVersion): boolean {
  return hash === hashOf(skill.text) && isSameVersion(skill, hash, loadFileList(desk, files))
}

export function isOnDisk(skill: AdaptedSkill, path: string, folder: string | undefined): boolean {
  return isSameVersion(skill, hashOf(readIfPresent(path) ?? ''), readFileList(folder))
}

export function isSameVersion({ text, found, resources, adaptations }: AdaptedSkill, hash: string, files: VersionFiles): boolean {
  // A copy that DSH drops, or that needs a translation, is worth replacing.
  const isFineAsFound = (): boolean => adaptations.every(({ kind }) => kind === 'repair') && found.error === undefined
  return (
    (hash === hashOf(text) || (hash === hashOf(found.text) && isFineAsFound())) &&
    differingPaths(files, fileListOf(resources)).length === 0
  )
}
