import { hashOf } from '../../../base/hash.ts'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import type { TriggerCase } from '../../../text/cases.ts'

/** How many new descriptions are tried. */
export const ROUNDS = 3
const HELD_OUT_SHARE = 0.4
const FEWEST_OF_EACH_KIND = 2

/** Splits each kind of case by a hash of its prompt, so that the same cases are held out each time. */
export function splitCases(cases: TriggerCase[]): { tuned: TriggerCase[]; heldOut: TriggerCase[] } {
  const kinds = [true, false].map((kind) =>
    cases.filter(({ shouldTrigger }) => shouldTrigger === kind).sort((a, b) => hashOf(a.prompt).localeCompare(hashOf(b.prompt))),
  )
  if (kinds.some(({ length }) => length < FEWEST_OF_EACH_KIND))
    throw new Refusal(
      'no-cases',
      t('Tuning needs at least two trigger cases that should load the skill, and two that should not.'),
    )
  const heldOut = kinds.flatMap((ofKind) => ofKind.slice(0, Math.round(HELD_OUT_SHARE * ofKind.length)))
  return { tuned: cases.filter((each) => !heldOut.includes(each)), heldOut }
}

/** At most, for one run of each case. */
export function countTuningRuns(cases: TriggerCase[]): number {
  const { tuned, heldOut } = splitCases(cases)
  return (ROUNDS + 1) * tuned.length + 2 * heldOut.length
}
