import { messageOf } from '../../core/base/refusal.ts'
import { flatMapInSlices } from '../../core/base/slices.ts'
import { type Note, notesOn, planAccept } from '../../core/features/review/index.ts'
import type { Candidate } from '../../core/library/candidate.ts'
import { holderIn } from '../../core/library/changes/holders.ts'
import type { Library } from '../../core/library/skills/scan.ts'
import type { Desk } from '../../core/store/desk.ts'

/** Limits how many candidates get notes in advance, since an import can file thousands. The rest get notes when opened. */
export const MAX_CANDIDATES_WITH_NOTES = 200

export async function readNotes(desk: Desk, pending: Candidate[], library: Library): Promise<Map<string, Note[]>> {
  const findHolder = holderIn(library)
  const notesFor = (candidate: Candidate): Note[] => {
    try {
      return notesOn(desk, planAccept(desk, candidate, { findHolder }), findHolder)
    } catch (error) {
      return [{ severity: 'error', message: messageOf(error) }]
    }
  }
  // Until the first scan there is nothing to compare with.
  return new Map(
    await flatMapInSlices(library.roots.length ? pending.slice(0, MAX_CANDIDATES_WITH_NOTES) : [], (candidate) => {
      const notes = notesFor(candidate)
      return notes.length ? [[candidate.id, notes] as const] : []
    }),
  )
}
