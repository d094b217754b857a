// The drafter also says whether the person corrected a skill that was in use. That costs no call of its own.
import { readOutcomes, recordCorrection, type UseOutcome } from '../../library/activity/use-outcomes.ts'
import type { Desk } from '../../store/desk.ts'
import { MESSAGE } from './cut-turn.ts'
import { type Drafter, reasonLine } from './drafter.ts'
import type { CorrectedSkill } from './reply.ts'
import type { SavedTurn } from './saved-turns.ts'

/** A correction can be of a use this many turns before the episode. */
const TURNS_BEFORE = 2
/** A session may have begun last month. */
const MONTHS_READ = 2

export const CORRECTION_RULES = `If the person corrected the agent for doing what one of the skills in use told it to do, also \
put this line first, whatever your answer is. A new request, or a correction of something else, does not count.
CORRECTED: <the skill's name> - <what was wrong, in one sentence>`

/** The uses of skills in the episode and just before it, oldest first. */
export async function findUsesIn(desk: Desk, { sessionId, turn, leadUp = [] }: SavedTurn): Promise<UseOutcome[]> {
  const first = turn - leadUp.filter(({ tool }) => tool === MESSAGE).length - TURNS_BEFORE
  return (await readOutcomes(desk, MONTHS_READ)).filter(
    (use) => use.sessionId === sessionId && use.turn >= first && use.turn <= turn,
  )
}

/** A correction is of an earlier turn's use if there is one. Otherwise the person stepped in during the turn. */
export function recordCorrections(drafter: Drafter, { turn }: SavedTurn, uses: UseOutcome[], corrected: CorrectedSkill[]): void {
  for (const { name, note } of corrected) {
    const own = uses.filter((use) => use.name === name)
    const use = own.findLast((each) => each.turn < turn) ?? own.at(-1)
    if (use) recordCorrection(drafter.desk, use, reasonLine(drafter, note))
  }
}
