// Tells from the activity log which of the person's turns the drafting model has judged.
import { groupBy } from '../../base/group-by.ts'
import { isSmallTalk } from '../../text/ranking/small-talk.ts'
import type { Activity } from './activity.ts'
import type { Outcome } from './outcomes.ts'

const JUDGED: Outcome[] = [
  'drafted',
  'evidence-added',
  'withdrawn',
  'objection-added',
  'model-skipped',
  'nothing-new',
  'rejected-before',
]
/** The turn deserved a call, or was cut short before anyone could tell. */
const MISSED: Outcome[] = ['draft-failed', 'draft-refused', 'allowance-spent', 'queue-full', 'turn-unfinished']

/** The lines of the short turns that were judged together with a later turn. */
export function judgedInEpisodes(activity: Activity[]): Activity[] {
  const automatic = activity.filter(({ requestId }) => requestId === undefined)
  return [...groupBy(automatic, ({ sessionId }) => sessionId).values()].flatMap((lines) => {
    const waiting: Activity[] = []
    return lines.flatMap((line) => {
      if (line.outcome === 'waits-for-quiet') waiting.push(line)
      else if (JUDGED.includes(line.outcome)) return waiting.splice(0)
      else if (MISSED.includes(line.outcome) && line.outcome !== 'turn-unfinished') waiting.length = 0
      return []
    })
  })
}

/** What the person said after `turn` of a session, and the model never got to judge. */
export function missedAfter(activity: Activity[], sessionId: string, turn: number): string[] {
  const lines = activity.filter((line) => line.sessionId === sessionId)
  const lastJudged = lines.reduce((last, line) => (JUDGED.includes(line.outcome) ? Math.max(last, line.turn ?? 0) : last), turn)
  const missed = lines.filter((line) => MISSED.includes(line.outcome) && (line.turn ?? 0) > lastJudged)
  return [...new Set(missed.flatMap(({ task }) => task ?? []))].filter((task) => !isSmallTalk(task))
}
