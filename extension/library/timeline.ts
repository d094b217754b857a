import { t } from '../../core/base/messages.ts'
import { type Activity, describeActivity } from '../../core/library/activity/activity.ts'
import type { Outcome } from '../../core/library/activity/outcomes.ts'
import { keepsFromAgent } from '../../core/library/status.ts'
import { type Card, SECTIONS, type Turn, type TurnEvent } from './protocol.ts'

const MAX_TURNS = 50
const WITHOUT_DRAFT: Outcome[] = [
  'too-few-calls',
  'turn-unfinished',
  'subagent-turn',
  'recipe-turn',
  'drafting-off',
  'allowance-spent',
  'queue-full',
  'model-skipped',
  'nothing-new',
  'rejected-before',
  'draft-refused',
  'draft-failed',
]

/** Maps a name in the log to a card: the candidate's card if it is pending, else the card of the skill that DSH would load. */
function cardFinder(cards: Card[]): (name: string, activity: Activity) => string | undefined {
  const namesakes = new Map<string, Card[]>()
  for (const card of cards) namesakes.set(card.name, [...(namesakes.get(card.name) ?? []), card])
  return (name, { candidateId, sessionId }) => {
    const named = namesakes.get(name) ?? []
    const inReach = named.filter(
      ({ section, owner }) => section !== 'pending' && (section !== 'session' || owner?.id === sessionId),
    )
    const loaded = inReach.find(({ states }) => !states.some(keepsFromAgent))
    return (named.find(({ id }) => id === candidateId) ?? loaded ?? inReach[0])?.id
  }
}

function kindAndReason(activity: Activity): Omit<TurnEvent, 'skills'> {
  const { outcome, detail } = activity
  switch (outcome) {
    case 'injected':
      return { kind: 'injected', why: t('In your selection.') }
    case 'loaded':
      return { kind: 'loaded', why: t('The model asked for it.') }
    case 'invoked':
      return { kind: 'loaded', why: t('The prompt named it.') }
    case 'picked':
      return { kind: 'picked', why: detail ?? '' }
    case 'drafted':
      return { kind: 'drafted', why: detail ?? '' }
    case 'evidence-added':
      return { kind: 'drafted', why: describeActivity(activity) }
    default:
      return { kind: WITHOUT_DRAFT.includes(outcome) ? 'not-drafted' : 'note', why: describeActivity(activity) }
  }
}

/** The recent turns, newest first. Activity that belongs to no turn is left out. */
export function recentTurns(log: Activity[], cards: Card[]): Turn[] {
  const named = new Set(log.flatMap(({ skills = [] }) => skills))
  const cardIdOf = cardFinder(
    SECTIONS.flatMap((section) => cards.filter((card) => card.section === section && named.has(card.name))),
  )
  const byTurn = new Map<string, Activity[]>()
  for (const activity of log) {
    if (activity.turn === undefined) continue
    const key = `${activity.turn} ${activity.sessionId}`
    byTurn.set(key, [...(byTurn.get(key) ?? []), activity])
  }
  return [...byTurn.values()]
    .slice(-MAX_TURNS)
    .reverse()
    .map((lines) => ({
      at: Date.parse(lines[0]!.at),
      title: lines.find(({ task }) => task)?.task ?? t('Turn {0}', lines[0]!.turn!),
      events: lines.map((line) => ({
        ...kindAndReason(line),
        skills: (line.skills ?? []).map((name) => ({ name, cardId: cardIdOf(name, line) })),
      })),
    }))
}
