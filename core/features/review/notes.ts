import type { FindHolder } from '../../library/changes/holders.ts'
import type { Desk } from '../../store/desk.ts'
import { findCautions, findRefusals } from './accept-checks.ts'
import type { AcceptPlan } from './plan.ts'
import { findRisks } from './risks.ts'

/** Something to know before accepting. An error stops the accept, and a warning does not. */
export interface Note {
  severity: 'error' | 'warning'
  message: string
  file?: string
  /** Zero-based. */
  line?: number | undefined
}

/** Lists the reasons why Accept would refuse, followed by the cautions and risks. */
export function notesOn(desk: Desk, plan: AcceptPlan, findHolder: FindHolder): Note[] {
  return [
    ...Array.from(findRefusals(desk, plan, findHolder), ({ message }): Note => ({ severity: 'error', message })),
    ...findCautions(plan).map(({ message }): Note => ({ severity: 'warning', message })),
    ...findRisks(plan).map(({ message, file, line }): Note => ({ severity: 'warning', message, file, line })),
  ]
}
