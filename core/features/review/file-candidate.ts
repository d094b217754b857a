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
import { type CandidateContent, candidateFor, isAsDrafted, storeTargetsAhead, writeFiles } from './candidate-files.ts'
import { Queue } from './queue.ts'
import { stageSettling } from './settle.ts'
import { isOpen } from './shown.ts'

const BATCH_MS = 25

/** A candidate before it is filed. The caller must already have masked its secrets. */
export interface NewCandidate extends CandidateContent {
  /** The pending candidate that the person asked to have redrafted. */
  revises?: string
  /** The pending candidate that the model read in full and corrected. */
  corrects?: string | undefined
  /** Finds a pending candidate that is a near-copy of this one. Runs under the lock. */
  findNearCopy?(pending: Candidate[]): Candidate | undefined
  /** Runs under the lock just before the candidate is written, and may throw a refusal. Not called if only evidence is added. */
  admit?(): void
}

export interface Filing {
  /** `superseded`: a pending candidate was replaced. Otherwise the pending `candidate` stays, with `evidence` or an `objection`. */
  outcome: 'filed' | 'superseded' | 'evidence' | 'objection'
  candidate: Candidate
}

/** Files a candidate, keeping one per target. Refuses a pinned target, and an unrequested candidate if the queue is full. */
export async function fileCandidate(desk: Desk, incoming: NewCandidate): Promise<Filing> {
  const [filing] = await fileCandidates(desk, [incoming])
  if (filing instanceof Refusal) throw filing
  return filing!
}

/** Files many candidates, releasing the lock and the event loop between batches. One refusal does not stop the others. */
export async function fileCandidates(
  desk: Desk,
  newCandidates: NewCandidate[],
  { signal, onProgress }: { signal?: AbortSignal | undefined; onProgress?: (done: number) => void } = {},
): Promise<(Filing | Refusal)[]> {
  const queue = new Queue(desk)
  const filings: (Filing | Refusal)[] = []
  await openDesk(desk)
  await collectInSlices(queue.refresh(), signal)
  for (const incoming of newCandidates)
    if (incoming.skills.some(({ target }) => target)) await collectInSlices(storeTargetsAhead(desk, incoming), signal)
  while (filings.length < newCandidates.length) {
    if (filings.length > 0) await nextTurn()
    signal?.throwIfAborted()
    await transact(desk, () => {
      Array.from(queue.refresh())
      const end = performance.now() + BATCH_MS
      do filings.push(fileOrRefusal(desk, newCandidates[filings.length]!, queue))
      while (filings.length < newCandidates.length && performance.now() < end)
    })
    onProgress?.(filings.length)
  }
  return filings
}

/** Adds turns to the evidence of a pending candidate. */
export function addEvidence(desk: Desk, id: string, evidence: Evidence[]): Promise<Candidate> {
  return transact(desk, () => saveEvidence(desk, id, evidence))
}

function fileOrRefusal(desk: Desk, incoming: NewCandidate, queue: Queue): Filing | Refusal {
  try {
    return file(desk, incoming, queue)
  } catch (error) {
    if (error instanceof Refusal) return error
    throw error
  }
}

function file(desk: Desk, incoming: NewCandidate, queue: Queue): Filing {
  const fresh = candidateFor(desk, incoming)
  for (const skill of [...targetsOf(fresh), ...namesakesOf(desk, fresh)]) checkNotPinned(desk, skill)
  const corrected = incoming.corrects === undefined ? undefined : queue.list().find(({ id }) => id === incoming.corrects)
  const rivalId = incoming.revises ?? queue.rivalOf(fresh)?.id ?? corrected?.id
  const rival = rivalId === undefined ? undefined : requirePending(desk, rivalId)
  const kept = rival ? !mayReplace(desk, incoming, rival) && rival : incoming.findNearCopy?.(queue.list())
  if (kept && kept.id === incoming.corrects) {
    const objections = incoming.evidence.map((item) => ({ ...item, note: incoming.reason, objects: true }))
    return { outcome: 'objection', candidate: saveEvidence(desk, kept.id, objections) }
  }
  if (kept) return { outcome: 'evidence', candidate: saveEvidence(desk, kept.id, incoming.evidence) }
  if (!rival && queue.size >= MAX_PENDING_CANDIDATES && (incoming.origin === 'drafted' || incoming.origin === 'captured')) {
    throw new Refusal('limit', t('{0} candidates are waiting, so drafting is paused until some are reviewed.', queue.size))
  }
  incoming.admit?.()
  const candidate = rival
    ? { ...fresh, evidence: joinEvidence(rival.evidence, fresh.evidence), earlier: [...rival.earlier, rival.id] }
    : fresh
  // An import skips flushing each of its thousands of files to disk. That is safe because its source stays in place.
  const durable = incoming.origin !== 'imported'
  try {
    writeFiles(desk, candidate, incoming, durable)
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

function mayReplace(desk: Desk, incoming: NewCandidate, waiting: Candidate): boolean {
  if (incoming.revises !== undefined) return true
  // An automatically drafted candidate replaces only one that the model has read. Otherwise it only adds evidence.
  const wasRead = incoming.corrects === waiting.id || (incoming.kind === 'update' && waiting.kind === 'update')
  return (incoming.origin !== 'drafted' || wasRead) && isUntouched(desk, waiting)
}

/** Whether the person has neither edited, revised, imported nor opened the candidate. */
function isUntouched(desk: Desk, waiting: Candidate): boolean {
  const isUnedited = waiting.proposals.every((proposal) => isAsDrafted(candidateFolder(desk, waiting, proposal), proposal))
  return isUnedited && waiting.origin !== 'imported' && waiting.origin !== 'revised' && !isOpen(desk, waiting.id)
}

/** Takes back a candidate that a later turn proved wrong. One that the person is working on only gets the objection. */
export function withdrawCandidate(desk: Desk, id: string, objection: Evidence): Promise<boolean> {
  return transact(desk, () => {
    const candidate = saveEvidence(desk, id, [{ ...objection, objects: true }])
    if (!isUntouched(desk, candidate)) return false
    const changes = new ChangeSet(desk)
    stageSettling(changes, candidate, 'superseded', objection.note)
    changes.applyUnjournaled()
    return true
  })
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
