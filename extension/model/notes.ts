import type { Library } from '../../core/library/scan.ts'
import { t } from '../../core/messages.ts'
import { messageOf } from '../../core/refusal.ts'
import { describeConflict } from '../../core/review/accept-checks.ts'
import { type Candidate, retiresSources } from '../../core/review/candidate.ts'
import { type AcceptPlan, planAccept, type PlannedSkill } from '../../core/review/plan.ts'
import { findRisks } from '../../core/review/risks.ts'
import { holderIn } from '../../core/shelves/holders.ts'
import type { Desk } from '../../core/state/desk.ts'
import { flatMapInSlices } from './slices.ts'

/** An import can file thousands. The later ones get their notes when they are opened. */
export const NOTED_CANDIDATES = 200

/** Something to know before accepting. An error stops the accept, and a warning does not. */
export interface Note {
  severity: 'error' | 'warning'
  message: string
  file?: string
  /** Zero-based. */
  line?: number | undefined
}

export async function readNotes(desk: Desk, pending: Candidate[], library: Library): Promise<Map<string, Note[]>> {
  const notesFor = (candidate: Candidate): Note[] => {
    try {
      return notesOn(planAccept(desk, candidate, { findHolder: holderIn(library) }))
    } catch (error) {
      return [{ severity: 'error', message: messageOf(error) }]
    }
  }
  // Until the first scan there is nothing to compare with.
  return new Map(
    await flatMapInSlices(library.roots.length ? pending.slice(0, NOTED_CANDIDATES) : [], (candidate) => {
      const notes = notesFor(candidate)
      return notes.length ? [[candidate.id, notes] as const] : []
    }),
  )
}

/** Errors first. */
export function notesOn(plan: AcceptPlan): Note[] {
  const stale = retiresSources(plan.candidate.kind) ? plan.sources.filter(({ changed }) => changed) : []
  const notes: Note[] = [
    ...stale.map(({ base }): Note => ({
      severity: 'error',
      message: t('{0} has changed since this was drafted. Revise the candidate, or reject it.', base.name),
    })),
    ...plan.skills.flatMap((skill) => notesOnSkill(skill, plan)),
    ...findRisks(plan).map(({ message, file, line }): Note => ({ severity: 'warning', message, file, line })),
  ]
  return notes.sort((a, b) => a.severity.localeCompare(b.severity))
}

function notesOnSkill(skill: PlannedSkill, { sources }: AcceptPlan): Note[] {
  const { name, merge, error, holder, target, proposal, code } = skill
  const errors = [
    merge === 'conflict' && describeConflict(skill),
    merge !== 'conflict' && error !== undefined && t('DSH would not load {0}: {1}', name, error),
  ]
  const replacesAnother = holder && holder.path !== target?.path && !sources.some((source) => source.skill?.path === holder.path)
  const warnings = [
    merge === 'clean' && t('{0} was edited since this was drafted. Read the merged text, then accept.', name),
    replacesAnother && t('The name {0} is taken. Accepting replaces that skill, which stays in the history.', name),
    proposal.target && !target && t('{0} was deleted or disabled since this was drafted. Accepting adds it anew.', name),
    code && t('{0} carries code that would run with DSH’s rights. Inspect it, then approve it.', name),
  ]
  const as =
    (severity: Note['severity']) =>
    (message: string | false | undefined): Note[] =>
      message ? [{ severity, message }] : []
  return [...errors.flatMap(as('error')), ...warnings.flatMap(as('warning'))]
}
