import { setImmediate as nextTick } from 'node:timers/promises'
import { leaveRequest } from '../../core/activity/requests.ts'
import { findHold } from '../../core/drafting/allowance.ts'
import type { DraftResult } from '../../core/drafting/drafter.ts'
import { prepareTurn } from '../../core/drafting/prepare-turn.ts'
import { saveTurn } from '../../core/drafting/saved-turns.ts'
import { maskSecrets } from '../../core/secrets/mask.ts'
import type { Context, Session } from '../runtime/dsh-types.ts'
import { readRecordedSession } from '../runtime/dsh-versions.ts'
import { routeOf } from '../runtime/model-call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { isSubagent, readTurns, type Turn, watchTurns } from '../runtime/turns.ts'
import { knownSecrets } from './model.ts'
import type { DraftQueue } from './queue.ts'
import { countToolCalls, type EndedTurn, NO_PAST, pastAfter, type SessionPast, toRawTurn } from './turn-facts.ts'

/** Saves each turn that qualifies and queues its draft, and logs why any other does not. */
export function takeInTurns(ctx: Context, runtime: Runtime, queue: DraftQueue): void {
  const pasts = new WeakMap<Session, SessionPast>()
  const loads = new WeakMap<Session, Map<string, string | undefined>>()
  runtime.onSkillLoad(ctx, ({ agent: { session }, name, path }) => loads.set(session, new Map(loads.get(session)).set(name, path)))

  const readPast = async (session: Session, turn: Turn): Promise<SessionPast> => {
    if (turn.number <= 1) return NO_PAST
    // A resumed or forked session: its earlier turns are only in its log.
    const log = await readRecordedSession(ctx, session.id).catch(() => undefined)
    return readTurns(log?.events ?? []).turns.filter(({ number }) => number < turn.number)
      .reduce((past, each) => pastAfter(past, each, runtime.options), NO_PAST)
  }

  watchTurns(ctx, runtime, {
    onEnd(session, turn) {
      const { header } = session
      const announced = loads.get(session) ?? new Map<string, string | undefined>()
      loads.delete(session)
      // A subagent's prompt may repeat a recipe's inputs, so it is not logged.
      if (isSubagent(header)) return runtime.log({ outcome: 'subagent-turn', sessionId: header.id, turn: turn.number })
      const route = routeOf(ctx, session)
      queue.admit(async () => {
        await nextTick()
        const past = pasts.get(session) ?? await readPast(session, turn)
        pasts.set(session, pastAfter(past, turn, runtime.options))
        await takeIn(runtime, queue, { header, route, turn, past, announced })
      })
    },
  })
}

async function takeIn(runtime: Runtime, queue: DraftQueue, ended: EndedTurn): Promise<void> {
  const { header: { id: sessionId, cwd }, turn, past } = ended
  const place = { sessionId, turn: turn.number }
  const raw = await toRawTurn(runtime, ended)
  if (!raw) return runtime.log({ ...place, outcome: 'recipe-turn' })
  const secrets = [...knownSecrets(runtime.options), ...past.recipeValues]
  if (raw.loaded.length && turn.ending === 'completed') queue.lookForEvolutions({ sessionId, cwd, route: ended.route })
  // The tool that such a turn defined and ran is captured as it is, which needs no model.
  if (turn.ending === 'completed' && turn.steps.some(({ tool, failed }) => tool === 'cordis_run' && !failed)) return
  const obstacle = findObstacle(runtime, turn)
  if (obstacle) {
    // What a step gives away as a secret may stand bare in the request.
    return runtime.log({ ...place, ...obstacle, task: raw.steps.length ? prepareTurn(raw, secrets).request : maskSecrets(turn.request, secrets) })
  }
  const saved = prepareTurn(raw, secrets)
  saveTurn(runtime.desk, saved)
  await leaveRequest(runtime.desk, { type: 'draft', ...place, turnId: saved.id }, { claimed: true })
}

function findObstacle(runtime: Runtime, turn: Turn): DraftResult | undefined {
  const { desk, options } = runtime
  if (!runtime.isOn('drafting')) return { outcome: 'drafting-off', detail: runtime.optionProblems.map(({ message }) => message).join(' ') }
  if (!options.enabled) return { outcome: 'drafting-off', detail: 'enabled: false' }
  if (turn.ending !== 'completed') return { outcome: 'turn-unfinished', detail: `(${turn.ending ?? 'aborted'})` }
  const calls = countToolCalls(turn, options)
  if (calls < options.minToolCalls) return { outcome: 'too-few-calls', detail: `${calls} < minToolCalls (${options.minToolCalls})` }
  return findHold(desk, options.maxProposalsPerDay)
}
