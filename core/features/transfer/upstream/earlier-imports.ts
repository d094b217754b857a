// Relates a skill that is being imported to what the person already has.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { hashOf } from '../../../base/hash.ts'
import { collectInSlices } from '../../../base/slices.ts'
import { type Candidate, candidateFile, findCandidate, listPending } from '../../../library/candidate.ts'
import {
  differingPaths,
  loadFileList,
  readFileList,
  storeFileList,
  type VersionFiles,
} from '../../../library/skills/file-lists.ts'
import type { ImportedVersion } from '../../../library/skills/imported.ts'
import { rootOfSkill } from '../../../library/skills/locate.ts'
import { followProject } from '../../../library/skills/projects.ts'
import { listRecords, type SkillRecord } from '../../../library/skills/records.ts'
import { userRoots } from '../../../library/skills/roots.ts'
import { scanLibrary } from '../../../library/skills/scan.ts'
import { requireSkill, type Skill } from '../../../library/skills/skill.ts'
import { findBlob } from '../../../store/blobs.ts'
import type { Desk } from '../../../store/desk.ts'
import { readIfPresent } from '../../../store/files.ts'
import { byName } from '../../checks/index.ts'
import { type BaseSkill, fileListOf } from '../../review/index.ts'
import type { AdaptedSkill } from '../adapting/adapt-skill.ts'
import { freeName, qualifiedName } from '../finding/choose-skills.ts'
import type { SourceSkill } from '../finding/find-skills.ts'
import { below } from '../sources/file-index.ts'
import { repositoryKey } from '../sources/git-address.ts'
import type { Source } from '../sources/source.ts'

/** A skill that an import made. `imported` is absent if release 0.1.0 made it. */
export interface EarlierImport {
  path: string
  /** The name that it was imported under. */
  name: string
  imported: ImportedVersion | undefined
  readBase(): BaseSkill | undefined
}

export type Relation =
  /** `toFollow` is the path of the person's copy, if that does not yet follow this repository and ref. */
  | { kind: 'present'; toFollow?: string | undefined }
  | { kind: 'new'; replaces: Skill | undefined }
  | { kind: 'update'; target: BaseSkill; previous: ImportedVersion | undefined }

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

  private constructor(desk: Desk, source: Source, shelved: Skill[], imports: EarlierImport[]) {
    this.#desk = desk
    this.#source = source
    this.pending = listPending(desk)
    this.#waiting = byName(this.pending)
    this.#onShelf = byName(shelved)
    // A project's skill is updated only from the source that it came from.
    const inReach = imports.filter(({ path, imported }) => isFrom(source, imported) || rootOfSkill(desk, path).shelf === 'user')
    const isForeign = (version: ImportedVersion | undefined): boolean =>
      Boolean(source.git && version?.commit && !isFrom(source, version))
    const versions = [...this.pending.map(importedIn), ...inReach.map(({ imported }) => imported)].filter(
      (each) => each !== undefined,
    )
    this.#imports = byName(inReach.filter(({ imported }) => !isForeign(imported)))
    this.#byFile = new Map(versions.filter((version) => isFrom(source, version)).map((version) => [version.file, version]))
    this.#foreignNames = new Set(versions.filter(isForeign).map(({ name }) => name))
  }

  static async read(desk: Desk, source: Source, signal: AbortSignal | undefined): Promise<EarlierImports> {
    return new EarlierImports(
      desk,
      source,
      (await scanLibrary(userRoots(desk), signal)).skills,
      await listEarlierImports(desk, signal),
    )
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
      return imported ? isImportedVersion(desk, skill, imported) : isOnDisk(skill, file, dirname(file))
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
    if (same) return present(same.path)
    const target = earlier?.readBase()
    if (!target) return { kind: 'new', replaces: shelved?.[0] }
    if (isSameVersion(skill, hashOf(target.text), loadFileList(desk, target.files!))) return present(target.path)
    return { kind: 'update', target, previous: earlier!.imported }
  }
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

/** The imported skills that exist and are not disabled. */
export async function listEarlierImports(desk: Desk, signal: AbortSignal | undefined): Promise<EarlierImport[]> {
  function* each(): Generator<EarlierImport[]> {
    for (const record of listRecords(desk)) yield importOf(desk, record)
  }
  return (await collectInSlices(each(), signal)).flat()
}

function importOf(desk: Desk, { path: storedPath, imported, origin, disabledFrom }: SkillRecord): EarlierImport[] {
  if (disabledFrom || !(imported ?? origin)) return []
  const path = followProject(desk, storedPath)
  if (!existsSync(path)) return []
  const baseOf = (text: Buffer | undefined, files: string): BaseSkill | undefined =>
    text && { name: requireSkill(desk, path).name, path, text: text.toString(), files }
  if (imported)
    return [{ path, name: imported.name, imported, readBase: () => baseOf(findBlob(desk, imported.hash), imported.files) }]
  // Release 0.1.0 kept the imported version only as the files of its candidate.
  const candidate = findCandidate(desk, origin!.candidateId)
  if (candidate?.origin !== 'imported') return []
  const file = candidateFile(desk, candidate, candidate.proposals[0]!)
  const readBase = (): BaseSkill | undefined => baseOf(readIfPresent(file), storeFileList(desk, readFileList(dirname(file))))
  return [{ path, name: candidate.name, imported, readBase }]
}
