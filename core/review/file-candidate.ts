import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { ChangeSet } from '../journal/change-set.ts'
import { readFileState } from '../journal/file-state.ts'
import { transact } from '../journal/transaction.ts'
import { SKILL_FILE, skillFileIn } from '../library/locate.ts'
import { readRecord } from '../library/records.ts'
import { userRoot } from '../library/roots.ts'
import { checkSkillSize } from '../library/skill.ts'
import { MAX_PENDING_CANDIDATES } from '../limits.ts'
import { t } from '../messages.ts'
import { Refusal } from '../refusal.ts'
import { folderNameFor } from '../shelves/placement.ts'
import { storeBlob } from '../state/blobs.ts'
import { type Desk, statePath } from '../state/desk.ts'
import { PRIVATE_FILE, readIfPresent, writeAtomically } from '../state/files.ts'
import { hashOf } from '../state/hash.ts'
import { newId } from '../state/ids.ts'
import { isPortablePath } from '../state/paths.ts'
import { writeState } from '../state/state-file.ts'
import { checkNotPinned } from './accept-checks.ts'
import {
  type Candidate,
  candidatePath,
  type Evidence,
  listPending,
  listProposalResources,
  type Proposal,
  proposalFolder,
  requirePending,
  type SkillBase,
  targetsOf,
} from './candidate.ts'
import { stageSettling } from './settle.ts'
import { isOpen } from './shown.ts'

const MAX_EVIDENCE = 50

/** An existing skill, with the text that the draft was made from. */
export interface DraftBase {
  name: string
  path: string
  text: string
}

export interface DraftedSkill {
  name: string
  text: string | Uint8Array
  /** Files beside the SKILL.md, by `/`-separated path. */
  resources?: { path: string; content: string | Uint8Array; executable?: boolean }[]
  target?: DraftBase | undefined
}

/** A candidate before it is filed. Whoever makes one has already masked it. */
export interface Draft extends Pick<Candidate, 'kind' | 'origin' | 'reason' | 'evidence'> {
  skills: DraftedSkill[]
  sources?: DraftBase[]
  toolOnlyUrls?: string[]
  /** The pending candidate that the person asked to have redrafted. */
  revises?: string
  /** Picks the pending candidate that this draft is a near-copy of. It runs under the lock. */
  findNearCopy?(pending: Candidate[]): Candidate | undefined
  /** Runs under the lock just before a candidate is written, and may refuse it. Adding evidence does not call it. */
  admit?(): void
}

export interface Filing {
  /** `superseded`: it took a waiting candidate's place. `evidence`: the waiting one stays, and is `candidate`. */
  outcome: 'filed' | 'superseded' | 'evidence'
  candidate: Candidate
}

/** Files a draft, keeping one pending candidate per target. Refuses a pinned target, and an unasked draft when the queue is full. */
export function fileCandidate(desk: Desk, draft: Draft): Promise<Filing> {
  return transact(desk, () => file(desk, draft, listPending(desk)))
}

/** Files many drafts under one lock. A refused one does not stop the others. */
export function fileCandidates(desk: Desk, drafts: Draft[]): Promise<(Filing | Refusal)[]> {
  return transact(desk, () => {
    const pending = new Map(listPending(desk).map((candidate) => [candidate.id, candidate]))
    return drafts.map((draft) => {
      try {
        const filing = file(desk, draft, [...pending.values()])
        if (filing.outcome === 'superseded') pending.delete(filing.candidate.earlier.at(-1) ?? '')
        pending.set(filing.candidate.id, filing.candidate)
        return filing
      } catch (error) {
        if (error instanceof Refusal) return error
        throw error
      }
    })
  })
}

/** Records that another turn called for a waiting candidate. */
export function addEvidence(desk: Desk, id: string, evidence: Evidence[]): Promise<Candidate> {
  return transact(desk, () => saveEvidence(desk, requirePending(desk, id), evidence))
}

function file(desk: Desk, draft: Draft, pending: Candidate[]): Filing {
  const fresh = describe(desk, draft)
  for (const skill of [...targetsOf(fresh), ...namesakesOf(desk, fresh)]) checkNotPinned(desk, skill)
  const rival = draft.revises === undefined ? findRival(pending, fresh) : requirePending(desk, draft.revises)
  const stays = rival ? !mayReplace(desk, draft, rival) && rival : draft.findNearCopy?.(pending)
  if (stays) return { outcome: 'evidence', candidate: saveEvidence(desk, stays, draft.evidence) }
  if (!rival && pending.length >= MAX_PENDING_CANDIDATES && (draft.origin === 'drafted' || draft.origin === 'captured')) {
    throw new Refusal('limit', t('{0} candidates are waiting, so drafting is paused until some are reviewed.', pending.length))
  }
  draft.admit?.()
  const candidate = rival
    ? { ...fresh, evidence: joinEvidence(rival.evidence, fresh.evidence), earlier: [...rival.earlier, rival.id] }
    : fresh
  try {
    writeFiles(desk, candidate, draft)
    for (const proposal of candidate.proposals)
      proposal.draftedResources = hashResources(proposalFolder(desk, candidate, proposal))
    if (rival) supersede(desk, rival, candidate)
    else writeState(desk, candidatePath(desk, 'pending', candidate.id), candidate)
  } catch (error) {
    rmSync(statePath(desk, 'candidates', candidate.id), { recursive: true, force: true })
    throw error
  }
  return { outcome: rival ? 'superseded' : 'filed', candidate }
}

function supersede(desk: Desk, rival: Candidate, candidate: Candidate): void {
  const changes = new ChangeSet(desk)
  changes.writeState(candidatePath(desk, 'pending', candidate.id), candidate, {})
  stageSettling(changes, rival, 'superseded')
  changes.applyUnjournaled()
}

function describe(desk: Desk, { kind, origin, reason, evidence, skills, sources = [], toolOnlyUrls = [] }: Draft): Candidate {
  const baseOf = ({ name, path, text }: DraftBase): SkillBase => ({
    id: readRecord(desk, path).id,
    name,
    path,
    hash: hashOf(text),
  })
  const proposals = skills.map(({ name, text, target, resources = [] }) => {
    checkSkillSize(name, Buffer.byteLength(text))
    const unsafe = resources.find(({ path }) => !isPortablePath(path) || path.toLowerCase() === SKILL_FILE.toLowerCase())
    if (unsafe) throw new Refusal('invalid', t('"{0}" cannot be the path of a file in a skill.', unsafe.path))
    return { folder: folderNameFor(name), drafted: hashOf(text), target: target && baseOf(target) }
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

function writeFiles(desk: Desk, candidate: Candidate, { skills, sources = [] }: Draft): void {
  for (const base of [...sources, ...skills.flatMap(({ target }) => target ?? [])]) storeBlob(desk, base.text)
  for (const { name, text, resources = [] } of skills) {
    const folder = proposalFolder(desk, candidate, { folder: folderNameFor(name) })
    writeAtomically(skillFileIn(folder), text, { mode: PRIVATE_FILE })
    for (const { path, content, executable } of resources)
      writeAtomically(join(folder, path), content, { mode: executable ? 0o755 : 0o644 })
  }
}

/** The user skills that the candidate's new skills would replace. */
function namesakesOf(desk: Desk, { proposals }: Candidate): { name: string; path: string }[] {
  return proposals
    .filter(({ target }) => !target)
    .map(({ folder }) => ({ name: folder, path: skillFileIn(join(userRoot(desk).path, folder)) }))
    .filter(({ path }) => existsSync(path))
}

/** The waiting candidate with a target, or a new skill's name, in common. An import asks this for thousands, of thousands. */
function findRival(pending: Candidate[], fresh: Candidate): Candidate | undefined {
  const ids = new Set(targetsOf(fresh).map(({ id }) => id))
  const folders = new Set(fresh.proposals.filter(({ target }) => !target).map(({ folder }) => folder))
  return pending.find(
    (other) =>
      other.proposals.some(({ target, folder }) => !target && folders.has(folder)) ||
      (ids.size > 0 && targetsOf(other).some(({ id }) => ids.has(id))),
  )
}

function mayReplace(desk: Desk, draft: Draft, waiting: Candidate): boolean {
  if (draft.revises !== undefined) return true
  // A second unasked draft of the same new skill only confirms the first.
  const isNews = draft.origin !== 'drafted' || (draft.kind === 'update' && waiting.kind === 'update')
  const isUntouched = waiting.proposals.every((proposal) => isAsDrafted(proposalFolder(desk, waiting, proposal), proposal))
  return isNews && isUntouched && waiting.origin !== 'imported' && waiting.origin !== 'revised' && !isOpen(desk, waiting.id)
}

function isAsDrafted(folder: string, { drafted, draftedResources }: Proposal): boolean {
  return hashOf(readIfPresent(skillFileIn(folder)) ?? '') === drafted && hashResources(folder) === draftedResources
}

function hashResources(folder: string): string | undefined {
  const files = listProposalResources(folder).map((path) => [path, readFileState(join(folder, path))] as const)
  return files.length
    ? hashOf(JSON.stringify(files.map(([path, state]) => [path, state && 'hash' in state ? state.hash : state])))
    : undefined
}

function saveEvidence(desk: Desk, waiting: Candidate, evidence: Evidence[]): Candidate {
  const candidate = { ...waiting, evidence: joinEvidence(waiting.evidence, evidence) }
  writeState(desk, candidatePath(desk, 'pending', candidate.id), candidate)
  return candidate
}

function joinEvidence(earlier: Evidence[], later: Evidence[]): Evidence[] {
  const all = [
    ...earlier,
    ...later.filter((item) => !earlier.some(({ sessionId, turn }) => sessionId === item.sessionId && turn === item.turn)),
  ]
  // The first entry says where the candidate came from, so the second is the one to go.
  return all.toSpliced(1, Math.max(0, all.length - MAX_EVIDENCE))
}
