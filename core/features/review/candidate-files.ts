// Turns a new candidate into its record and the files in its folder.
import { join } from 'node:path'
import { hashOf } from '../../base/hash.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { Candidate, candidateFolder, type CandidateSkill, retiresSources, type SkillBase } from '../../library/candidate.ts'
import { folderNameFor } from '../../library/changes/placement.ts'
import {
  differingPaths,
  loadFileList,
  readFileList,
  readVersionFile,
  storeFile,
  storeFileList,
  type VersionFiles,
} from '../../library/skills/file-lists.ts'
import type { ImportedVersion, Provenance } from '../../library/skills/imported.ts'
import { ownFolderOf, rootOfSkill, SKILL_FILE, skillFileIn } from '../../library/skills/locate.ts'
import { readRecord } from '../../library/skills/records.ts'
import { listResources } from '../../library/skills/resources.ts'
import { HOST_CODE_FILE } from '../../library/skills/skill-code.ts'
import { checkSkillSize } from '../../library/skills/skill.ts'
import { storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { PRIVATE_FILE, readIfPresent, writeAtomically } from '../../store/files.ts'
import { newId } from '../../store/ids.ts'
import { isPortablePath } from '../../store/paths.ts'
import { isCodeFile, joinedCode } from './inherited-files.ts'

/** An existing skill, with the text that a candidate is based on. */
export interface BaseSkill {
  name: string
  path: string
  text: string
  /** The stored list of its other files, if the base is not what the skill holds now. */
  files?: string | undefined
}

export interface NewFile {
  /** `/`-separated. */
  path: string
  content: string | Uint8Array
  executable?: boolean
}

export interface NewCandidateSkill {
  name: string
  text: string | Uint8Array
  /** The files beside SKILL.md that it adds or changes. */
  resources?: NewFile[]
  /** The files of its target that it removes. */
  removed?: string[] | undefined
  target?: BaseSkill | undefined
  placeholders?: string[]
  /** Set by an import, whose `resources` are all the files that the skill has. */
  importedFrom?: Provenance
  imported?: ImportedVersion | undefined
  /** The local files that came with it and were not taken. */
  leftOut?: string[] | undefined
}

export interface CandidateContent extends Pick<Candidate, 'kind' | 'origin' | 'reason' | 'evidence' | 'shelf'> {
  skills: NewCandidateSkill[]
  sources?: BaseSkill[]
  toolOnlyUrls?: string[]
}

/** Builds the record of a new candidate. Refuses a candidate whose files could not be written. */
export function candidateFor(desk: Desk, content: CandidateContent): Candidate {
  const { kind, origin, reason, evidence, skills, sources = [], toolOnlyUrls = [] } = content
  const baseOf = ({ name, path, text, files }: BaseSkill): SkillBase => ({
    id: readRecord(desk, path).id,
    name,
    path,
    hash: hashOf(text),
    files,
  })
  const proposals = skills.map(({ name, text, target, resources = [], placeholders = [], removed, imported, leftOut = [] }) => {
    checkSkillSize(name, Buffer.byteLength(text))
    const unsafe = resources.find(({ path }) => !isPortablePath(path) || path.toLowerCase() === SKILL_FILE.toLowerCase())
    if (unsafe) throw new Refusal('invalid', t('"{0}" cannot be the path of a file in a skill.', unsafe.path))
    return {
      folder: folderNameFor(name),
      drafted: hashOf(text),
      target: target && baseOf(target),
      removed,
      imported,
      ...(leftOut.length > 0 && { leftOut }),
      ...(placeholders.length > 0 && { placeholders: [...new Set(placeholders)] }),
    }
  })
  if (proposals.length === 0 || new Set(proposals.map(({ folder }) => folder)).size < proposals.length) {
    throw new Refusal('invalid', t('A candidate needs at least one skill, each with a name of its own.'))
  }
  const name = skills.map((skill) => skill.name).join(', ')
  const createdAt = new Date().toISOString()
  return {
    id: newId(),
    kind,
    name,
    origin,
    ...(content.shelf && { shelf: content.shelf }),
    createdAt,
    reason,
    evidence,
    proposals,
    sources: sources.map(baseOf),
    toolOnlyUrls,
    earlier: [],
  }
}

/** Stores the files of the skills that a candidate updates, one file a step. `writeFiles` then holds the lock only briefly. */
export function* storeTargetsAhead(desk: Desk, { skills }: CandidateContent): Generator<void> {
  for (const { target } of skills) {
    const folder = target && target.files === undefined ? folderOfBase(desk, target) : undefined
    for (const path of listResources(folder)) yield storeFile(desk, readVersionFile(folder!, path))
  }
}

/** Writes the candidate's folder, stores the versions that it is based on, and notes both in `candidate.proposals`. */
export function writeFiles(
  desk: Desk,
  candidate: Candidate,
  { kind, skills, sources = [] }: CandidateContent,
  durable: boolean,
): void {
  for (const base of [...sources, ...skills.flatMap(({ target }) => target ?? [])]) storeBlob(desk, base.text)
  const retired = retiresSources(kind) ? sources.map((source) => ({ name: source.name, folder: folderOfBase(desk, source) })) : []
  for (const [index, skill] of skills.entries()) {
    const proposal = candidate.proposals[index]!
    const folder = candidateFolder(desk, candidate, proposal)
    if (proposal.target) proposal.target.files ??= storeFileList(desk, readFileList(folderOfBase(desk, proposal.target)))
    const given =
      skill.importedFrom === undefined ? (skill.resources ?? []) : storeImport(desk, proposal, skill, skill.importedFrom)
    const joined = index === 0 && !given.some(({ path }) => path === HOST_CODE_FILE) ? joinedCode(retired) : []
    writeAtomically(skillFileIn(folder), skill.text, { mode: PRIVATE_FILE, durable, inBatch: true })
    for (const { path, content, executable } of [...given, ...joined] as NewFile[])
      writeAtomically(join(folder, path), content, { mode: executable ? 0o755 : 0o644, durable, inBatch: true })
    proposal.draftedResources = hashResources(folder)
  }
}

export function fileListOf(files: NewFile[]): VersionFiles {
  return new Map(
    files.map(({ path, content, executable }) => [path, { state: { hash: hashOf(content), mode: executable ? 0o755 : 0o644 } }]),
  )
}

/** Stores the version as it was imported, and returns the files in which it differs from the candidate's base. */
function storeImport(
  desk: Desk,
  proposal: CandidateSkill,
  { name, text, resources = [] }: NewCandidateSkill,
  provenance: Provenance,
): NewFile[] {
  const options = { durable: false }
  const files = fileListOf(resources)
  for (const { content } of resources) storeBlob(desk, content, options)
  proposal.imported = { name, ...provenance, hash: storeBlob(desk, text, options), files: storeFileList(desk, files, options) }
  if (proposal.target?.files === undefined) return resources
  const changed = new Set(differingPaths(loadFileList(desk, proposal.target.files), files))
  proposal.removed = [...changed].filter((path) => !files.has(path))
  // The two code files are approved together, so the candidate has both if either changes.
  const changesCode = [...changed].some(isCodeFile)
  return resources.filter(({ path }) => changed.has(path) || (changesCode && isCodeFile(path)))
}

function folderOfBase(desk: Desk, { path }: { path: string }): string | undefined {
  return ownFolderOf(path, rootOfSkill(desk, path))
}

/** Whether the files of one skill of a candidate are unedited since they were drafted. */
export function isAsDrafted(folder: string, { drafted, draftedResources }: CandidateSkill): boolean {
  return hashOf(readIfPresent(skillFileIn(folder)) ?? '') === drafted && hashResources(folder) === draftedResources
}

function hashResources(folder: string): string | undefined {
  const files = [...readFileList(folder)].map(([path, { state }]) => [path, 'hash' in state ? state.hash : state])
  return files.length ? hashOf(JSON.stringify(files)) : undefined
}
