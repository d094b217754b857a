import { messageOf } from '../../core/base/refusal.ts'
import { flatMapInSlices } from '../../core/base/slices.ts'
import { type DatedTrial, latestTrialsOf, type Trial } from '../../core/features/evidence/index.ts'
import { type ChangedFile, listChangedFiles, type Note, notesOn, planAccept } from '../../core/features/review/index.ts'
import type { Candidate } from '../../core/library/candidate.ts'
import { holderIn } from '../../core/library/changes/holders.ts'
import type { Library } from '../../core/library/skills/scan.ts'
import type { Desk } from '../../core/store/desk.ts'

/** Limits how many candidates get notes in advance, since an import can file thousands. The rest get notes when opened. */
export const MAX_CANDIDATES_WITH_NOTES = 200

/** What a candidate's row shows of its plan. */
export interface CandidateNotes {
  notes: Note[]
  /** Empty if only SKILL.md changes. */
  files: ChangedFile[]
  trials: DatedTrial[]
}

export async function readNotes(
  desk: Desk,
  pending: Candidate[],
  library: Library,
  allTrials: Trial[],
): Promise<Map<string, CandidateNotes>> {
  const findHolder = holderIn(library)
  const notesFor = (candidate: Candidate): CandidateNotes => {
    try {
      const plan = planAccept(desk, candidate, { findHolder })
      const trials = latestTrialsOf(desk, { candidate, skill: undefined, contents: plan.skills }, allTrials)
      return { notes: notesOn(desk, plan, findHolder), files: listChangedFiles(desk, plan), trials }
    } catch (error) {
      return { notes: [{ severity: 'error', message: messageOf(error) }], files: [], trials: [] }
    }
  }
  // Until the first scan there is nothing to compare with.
  return new Map(
    await flatMapInSlices(library.roots.length ? pending.slice(0, MAX_CANDIDATES_WITH_NOTES) : [], (candidate) => {
      const found = notesFor(candidate)
      return found.notes.length + found.files.length + found.trials.length > 0 ? [[candidate.id, found] as const] : []
    }),
  )
}
