import { join } from 'node:path'
import { hashOf } from '../../base/hash.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import {
  type Candidate,
  candidateFolder,
  type CandidateSkill,
  listCandidateResources,
  type SkillBase,
} from '../../library/candidate.ts'
import { folderNameFor } from '../../library/changes/placement.ts'
import { SKILL_FILE, skillFileIn } from '../../library/skills/locate.ts'
import { readRecord } from '../../library/skills/records.ts'
import { checkSkillSize } from '../../library/skills/skill.ts'
import { storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { PRIVATE_FILE, readIfPresent, writeAtomically } from '../../store/files.ts'
import { newId } from '../../store/ids.ts'
import { readFileState } from '../../store/journal/file-state.ts'
import { isPortablePath } from '../../store/paths.ts'
import type { BaseSkill, NewCandidate } from './file-candidate.ts'

/** Builds the record of a new candidate. Refuses a candidate whose files could not be written. */
export function candidateFor(
  desk: Desk,
  { kind, origin, reason, evidence, skills, sources = [], toolOnlyUrls = [] }: NewCandidate,
): Candidate {
  const baseOf = ({ name, path, text }: BaseSkill): SkillBase => ({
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

/** Writes the candidate's folder, and stores the hash of each skill's resources in `candidate.proposals`. */
export function writeFiles(desk: Desk, candidate: Candidate, { skills, sources = [] }: NewCandidate, durable: boolean): void {
  for (const base of [...sources, ...skills.flatMap(({ target }) => target ?? [])]) storeBlob(desk, base.text)
  for (const { name, text, resources = [] } of skills) {
    const folder = candidateFolder(desk, candidate, { folder: folderNameFor(name) })
    writeAtomically(skillFileIn(folder), text, { mode: PRIVATE_FILE, durable })
    for (const { path, content, executable } of resources)
      writeAtomically(join(folder, path), content, { mode: executable ? 0o755 : 0o644, durable })
  }
  for (const proposal of candidate.proposals)
    proposal.draftedResources = hashResources(candidateFolder(desk, candidate, proposal))
}

/** Whether the files of one skill of a candidate are unedited since they were drafted. */
export function isAsDrafted(folder: string, { drafted, draftedResources }: CandidateSkill): boolean {
  return hashOf(readIfPresent(skillFileIn(folder)) ?? '') === drafted && hashResources(folder) === draftedResources
}

function hashResources(folder: string): string | undefined {
  const files = listCandidateResources(folder).map((path) => [path, readFileState(join(folder, path))] as const)
  return files.length
    ? hashOf(JSON.stringify(files.map(([path, state]) => [path, state && 'hash' in state ? state.hash : state])))
    : undefined
}
