import { messageOf } from '../../core/base/refusal.ts'
import { flatMapInSlices } from '../../core/base/slices.ts'
import {
  type DatedTrial,
  latestTrialsOf,
  mayBeBroad,
  readRecentRequests,
  type Trial,
} from '../../core/features/evidence/index.ts'
import { type ChangedFile, listChangedFiles, type Note, notesOn, planAccept } from '../../core/features/review/index.ts'
import type { Candidate } from '../../core/library/candidate.ts'
import { holderIn } from '../../core/library/changes/holders.ts'
import type { Library } from '../../core/library/skills/scan.ts'
import type { Desk } from '../../core/store/desk.ts'
import type { Worker } from '../worker/worker.ts'

/** Limits how many candidates get notes in advance, since an import can file thousands. The rest get notes when opened. */
export const MAX_CANDIDATES_WITH_NOTES = 200

/** What a candidate's row shows of its plan. */
export interface CandidateNotes {
  notes: Note[]
  /** Empty if only SKILL.md changes. */
  files: ChangedFile[]
  trials: DatedTrial[]
  /** Only the search index can tell whether its description is too broad. */
  mayBeBroad?: boolean
}

export async function readNotes(
  desk: Desk,
  pending: Candidate[],
  library: Library,
  allTrials: Trial[],
): Promise<Map<string, CandidateNotes>> {
  // Until the first scan there is nothing to compare with.
  if (library.roots.length === 0 || pending.length === 0) return new Map()
  const findHolder = holderIn(library)
  const requests = readRecentRequests(desk)
  const notesFor = (candidate: Candidate): CandidateNotes => {
    try {
      const plan = planAccept(desk, candidate, { findHolder })
      const trials = latestTrialsOf(desk, { candidate, skill: undefined, contents: plan.skills }, allTrials)
      return {
        notes: notesOn(desk, plan, findHolder),
        files: listChangedFiles(desk, plan),
        trials,
        mayBeBroad: mayBeBroad(plan, requests),
      }
    } catch (error) {
      return { notes: [{ severity: 'error', message: messageOf(error) }], files: [], trials: [] }
    }
  }
  return new Map(
    await flatMapInSlices(pending.slice(0, MAX_CANDIDATES_WITH_NOTES), (candidate) => {
      const found = notesFor(candidate)
      const hasNotes = found.mayBeBroad || found.notes.length + found.files.length + found.trials.length > 0
      return hasNotes ? [[candidate.id, found] as const] : []
    }),
  )
}

/** Asks about one candidate at a time, so that what the person asks of the worker meanwhile does not wait for them all. */
export async function readBroadRisks(notes: Map<string, CandidateNotes>, worker: Worker): Promise<Map<string, string>> {
  const risks = new Map<string, string>()
  for (const [candidateId] of [...notes].filter(([, each]) => each.mayBeBroad)) {
    // The candidate may have been accepted or rejected by now.
    const found = await worker.run('triggers', { name: { candidateId }, texts: {} }).catch(() => undefined)
    if (found?.risk !== undefined) risks.set(candidateId, found.risk)
  }
  return risks
}
