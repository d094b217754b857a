import { join } from 'node:path'
import { readFileState } from '../journal/file-state.ts'
import { SKILL_FILE, skillFileIn } from '../library/locate.ts'
import { readRecord } from '../library/records.ts'
import { checkSkillSize } from '../library/skill.ts'
import { t } from '../messages.ts'
import { Refusal } from '../refusal.ts'
import { folderNameFor } from '../shelves/placement.ts'
import { storeBlob } from '../state/blobs.ts'
import type { Desk } from '../state/desk.ts'
import { PRIVATE_FILE, readIfPresent, writeAtomically } from '../state/files.ts'
import { hashOf } from '../state/hash.ts'
import { newId } from '../state/ids.ts'
import { isPortablePath } from '../state/paths.ts'
import { type Candidate, listProposalResources, type Proposal, proposalFolder, type SkillBase } from './candidate.ts'
import type { Draft, DraftBase } from './file-candidate.ts'

/** The record of a draft as a new candidate. It refuses what could not be written. */
export function candidateFor(
  desk: Desk,
  { kind, origin, reason, evidence, skills, sources = [], toolOnlyUrls = [] }: Draft,
): Candidate {
  const baseOf = ({ name, path, text }: DraftBase): SkillBase => ({
    id: readRecord(desk, path).id,
    name,
    path,
    hash: hashOf(text),
  })
  const proposals = skills.map(({ name, text, target, resources = [], placeholders = [] }) => {
    checkSkillSize(name, Buffer.byteLength(text))
    const unsafe = resources.find(({ path }) => !isPortablePath(path) || path.toLowerCase() === SKILL_FILE.toLowerCase())
    if (unsafe) throw new Refusal('invalid', t('"{0}" cannot be the path of a file in a skill.', unsafe.path))
    return {
      folder: folderNameFor(name),
      drafted: hashOf(text),
      target: target && baseOf(target),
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
    createdAt,
    reason,
    evidence,
    proposals,
    sources: sources.map(baseOf),
    toolOnlyUrls,
    earlier: [],
  }
}

/** Writes the candidate's folder, and notes in its proposals what was written. */
export function writeFiles(desk: Desk, candidate: Candidate, { skills, sources = [] }: Draft, durable: boolean): void {
  for (const base of [...sources, ...skills.flatMap(({ target }) => target ?? [])]) storeBlob(desk, base.text)
  for (const { name, text, resources = [] } of skills) {
    const folder = proposalFolder(desk, candidate, { folder: folderNameFor(name) })
    writeAtomically(skillFileIn(folder), text, { mode: PRIVATE_FILE, durable })
    for (const { path, content, executable } of resources)
      writeAtomically(join(folder, path), content, { mode: executable ? 0o755 : 0o644, durable })
  }
  for (const proposal of candidate.proposals) proposal.draftedResources = hashResources(proposalFolder(desk, candidate, proposal))
}

/** Whether the person has left a proposal's files as they were written. */
export function isAsDrafted(folder: string, { drafted, draftedResources }: Proposal): boolean {
  return hashOf(readIfPresent(skillFileIn(folder)) ?? '') === drafted && hashResources(folder) === draftedResources
}

function hashResources(folder: string): string | undefined {
  const files = listProposalResources(folder).map((path) => [path, readFileState(join(folder, path))] as const)
  return files.length
    ? hashOf(JSON.stringify(files.map(([path, state]) => [path, state && 'hash' in state ? state.hash : state])))
    : undefined
}
