import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import type { UseOutcome } from '../../../library/activity/use-outcomes.ts'
import { listLogFiles, openLogFile } from '../../../library/sessions/recorded.ts'
import { readTurns } from '../../../library/sessions/turn.ts'
import type { Desk } from '../../../store/desk.ts'
import { describeTurn, prepareTurn, secretsUpTo } from '../../learning/index.ts'

/** The turn of a use as masked plain text, read from DSH's own log. If the person corrected it, their next turn follows. */
export async function describeTurnOfUse(desk: Desk, { sessionId, turn: number, corrected }: UseOutcome): Promise<string> {
  const [log] = listLogFiles(desk, sessionId)
  const turns = log ? (await readTurns(openLogFile(log))).turns : []
  const last = corrected === undefined ? number : number + 1
  const shown = turns.filter((turn) => turn.number >= number && turn.number <= last)
  if (shown.length === 0) throw new Refusal('not-found', t('DSH no longer has the log of this turn.'))
  const secrets = secretsUpTo(turns, last)
  return shown
    .map((turn) => describeTurn(prepareTurn({ ...turn, sessionId, turn: turn.number, earlier: [], loaded: [] }, secrets)))
    .join('\n')
}
