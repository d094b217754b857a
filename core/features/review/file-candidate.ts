import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { MAX_PENDING_CANDIDATES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { collectInSlices } from '../../base/slices.ts'
import {
  type Candidate,
  candidateFolder,
  candidatePath,
  type Evidence,
  requirePending,
  targetsOf,
} from '../../library/candidate.ts'
import { skillFileIn } from '../../library/skills/locate.ts'
import { userRoot } from '../../library/skills/roots.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { removeTree } from '../../store/files.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { openDesk, transact } from '../../store/journal/transaction.ts'
import { writeState } from '../../store/state-file.ts'
import { checkNotPinned } from './accept-checks.ts'
import { candidateFor, isAsDrafted, writeFiles } from './draft-files.ts'
import { Queue } from './queue.ts'
import { stageSettling } from './settle.ts'
import { isOpen } from './shown.ts'

const BATCH_MS = 25

/** An existing skill, with the text that the draft was made from. */
export interface BaseSkill {
  name: string
  path: string
  text: string
}

export interface NewCandidateSkill {
  name: string
  text: string | Uint8Array
  /** Files beside the SKILL.md, by `/`-separated path. */
  resources?: { path: string; content: string | Uint8Array; executable?: boolean }[]
  target?: BaseSkill | undefined
  placeholders?: string[]
}

/** A candidate before it is filed. Whoever makes one has already masked it. */
export interface NewCandidate extends Pick<Candidate, 'kind' | 'origin' | 'reason' | 'evidence'> {
  skills: NewCandidateSkill[]
  sources?: BaseSkill[]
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
export async function fileCandidate(desk: Desk, draft: NewCandidate): Promise<Filing> {
  const [filing] = await fileCandidates(desk, [draft])
  if (filing instanceof Refusal) throw filing
  return filing!
}

/** Files many drafts, letting go of the lock and the event loop every few milliseconds. A refused one does not stop the others. */
export async function fileCandidates(
  desk: Desk,
  drafts: NewCandidate[],
  { signal, onProgress }: { signal?: AbortSignal | undefined; onProgress?: (done: number) => void } = {},
): Promise<(Filing | Refusal)[]> {
  const queue = new Queue(desk)
  const filings: (Filing | Refusal)[] = []
  await openDesk(desk)
  await collectInSlices(queue.refresh(), signal)
  while (filings.length < drafts.length) {
    if (filings.length > 0) await nextTurn()
    signal?.throwIfAborted()
    await transact(desk, () => {
      Array.from(queue.refresh())
      const end = performance.now() + BATCH_MS
      do filings.push(fileOrRefusal(desk, drafts[filings.length]!, queue))
      while (filings.length < drafts.length && performance.now() < end)
    })
    onProgress?.(filings.length)
  }
  return filings
}

/** Records that another turn called for a waiting candidate. */
export function addEvidence(desk: Desk, id: string, evidence: Evidence[]): Promise<Candidate> {
  return transact(desk, () => saveEvidence(desk, id, evidence))
}

function fileOrRefusal(desk: Desk, draft: NewCandidate, queue: Queue): Filing | Refusal {
  try {
    return file(desk, draft, queue)
  } catch (error) {
    if (error instanceof Refusal) return error
    throw error
  }
}

function file(desk: Desk, draft: NewCandidate, queue: Queue): Filing {
  const fresh = candidateFor(desk, draft)
  for (const skill of [...targetsOf(fresh), ...namesakesOf(desk, fresh)]) checkNotPinned(desk, skill)
  const rivalId = draft.revises ?? queue.rivalOf(fresh)?.id
  const rival = rivalId === undefined ? undefined : requirePending(desk, rivalId)
  const stays = rival ? !mayReplace(desk, draft, rival) && rival : draft.findNearCopy?.(queue.list())
  if (stays) return { outcome: 'evidence', candidate: saveEvidence(desk, stays.id, draft.evidence) }
  if (!rival && queue.size >= MAX_PENDING_CANDIDATES && (draft.origin === 'drafted' || draft.origin === 'captured')) {
    throw new Refusal('limit', t('{0} candidates are waiting, so drafting is paused until some are reviewed.', queue.size))
  }
  draft.admit?.()
  const candidate = rival
    ? { ...fresh, evidence: joinEvidence(rival.evidence, fresh.evidence), earlier: [...rival.earlier, rival.id] }
    : fresh
  // An import leaves its source in place, so its thousands of files need not wait for the disk one by one.
  const durable = draft.origin !== 'imported'
  try {
    writeFiles(desk, candidate, draft, durable)
    if (rival) supersede(desk, rival, candidate)
    else writeState(desk, candidatePath(desk, 'pending', candidate.id), candidate, { durable })
  } catch (error) {
    removeTree(statePath(desk, 'candidates', candidate.id))
    throw error
  }
  if (rival) queue.remove(rival)
  queue.add(candidate)
  return { outcome: rival ? 'superseded' : 'filed', candidate }
}

function supersede(desk: Desk, rival: Candidate, candidate: Candidate): void {
  const changes = new ChangeSet(desk)
  changes.writeState(candidatePath(desk, 'pending', candidate.id), candidate, {})
  stageSettling(changes, rival, 'superseded')
  changes.applyUnjournaled()
}

/** The user skills that the candidate's new skills would replace. */
function namesakesOf(desk: Desk, { proposals }: Candidate): { name: string; path: string }[] {
  return proposals
    .filter(({ target }) => !target)
    .map(({ folder }) => ({ name: folder, path: skillFileIn(join(userRoot(desk).path, folder)) }))
    .filter(({ path }) => existsSync(path))
}

function mayReplace(desk: Desk, draft: NewCandidate, waiting: Candidate): boolean {
  if (draft.revises !== undefined) return true
  // A second unasked draft of the same new skill only confirms the first.
  const isNews = draft.origin !== 'drafted' || (draft.kind === 'update' && waiting.kind === 'update')
  const isUntouched = waiting.proposals.every((proposal) => isAsDrafted(candidateFolder(desk, waiting, proposal), proposal))
  return isNews && isUntouched && waiting.origin !== 'imported' && waiting.origin !== 'revised' && !isOpen(desk, waiting.id)
}

function saveEvidence(desk: Desk, id: string, evidence: Evidence[]): Candidate {
  const waiting = requirePending(desk, id)
  const candidate = { ...waiting, evidence: joinEvidence(waiting.evidence, evidence) }
  writeState(desk, candidatePath(desk, 'pending', candidate.id), candidate)
  return candidate
}

function joinEvidence(earlier: Evidence[], later: Evidence[]): Evidence[] {
  return [
    ...earlier,
    ...later.filter((item) => !earlier.some(({ sessionId, turn }) => sessionId === item.sessionId && turn === item.turn)),
  ]
}
