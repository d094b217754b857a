import { type Activity, describeActivity } from '../../core/activity/activity.ts'
import type { Outcome } from '../../core/activity/outcomes.ts'
import { t } from '../../core/messages.ts'
import type { Mention, Turn, TurnEvent } from './protocol.ts'

const MAX_TURNS = 50
const WITHOUT_DRAFT: Outcome[] = [
  'too-few-calls', 'turn-unfinished', 'subagent-turn', 'recipe-turn', 'drafting-off', 'allowance-spent', 'queue-full',
  'model-skipped', 'nothing-new', 'rejected-before', 'draft-refused', 'draft-failed',
]

/** Finds the card for a name in the log: the candidate's own while it waits, else the skill's. */
export type MentionOf = (name: string, candidateId: string | undefined) => Mention

function kindAndReason(activity: Activity): Omit<TurnEvent, 'skills'> {
  const { outcome, detail } = activity
  switch (outcome) {
    case 'injected': return { kind: 'injected', why: t('In your selection.') }
    case 'loaded': return { kind: 'loaded', why: t('The model asked for it.') }
    case 'invoked': return { kind: 'loaded', why: t('The prompt named it.') }
    case 'picked': return { kind: 'picked', why: detail ?? '' }
    case 'drafted': return { kind: 'drafted', why: detail ?? '' }
    case 'evidence-added': return { kind: 'drafted', why: describeActivity(activity) }
    default: return { kind: WITHOUT_DRAFT.includes(outcome) ? 'not-drafted' : 'note', why: describeActivity(activity) }
  }
}

/** The recent turns, newest first. What belongs to no turn stays in the activity log. */
export function recentTurns(log: Activity[], mentionOf: MentionOf): Turn[] {
  const byTurn = new Map<string, Activity[]>()
  for (const activity of log) {
    if (activity.turn === undefined) continue
    const key = `${activity.turn} ${activity.sessionId}`
    byTurn.set(key, [...byTurn.get(key) ?? [], activity])
  }
  return [...byTurn.values()].slice(-MAX_TURNS).reverse().map((lines) => ({
    at: Date.parse(lines[0]!.at),
    title: lines.find(({ task }) => task)?.task ?? t('Turn {0}', lines[0]!.turn!),
    events: lines.map((line) => ({ ...kindAndReason(line), skills: (line.skills ?? []).map((name) => mentionOf(name, line.candidateId)) })),
  }))
}
