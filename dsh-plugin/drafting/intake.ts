import { setImmediate as nextTick } from 'node:timers/promises'
import { findHold } from '../../core/drafting/allowance.ts'
import type { DraftResult } from '../../core/drafting/drafter.ts'
import { prepareTurn } from '../../core/drafting/prepare-turn.ts'
import type { Context, Session } from '../runtime/dsh-types.ts'
import { readRecordedSession } from '../runtime/dsh-versions.ts'
import { routeOf } from '../runtime/model-call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { isSubagent, readTurns, type Turn, watchTurns } from '../runtime/turns.ts'
import { packagesToCapture } from '../tool-skills/capture.ts'
import { knownSecrets } from './model.ts'
import type { DraftQueue } from './queue.ts'
import { type Announced, countToolCalls, SessionReader } from './session-reader.ts'

/** Saves each turn that qualifies and queues its draft, and logs why any other does not. */
export function takeInTurns(ctx: Context, runtime: Runtime, queue: DraftQueue): void {
  const readers = new WeakMap<Session, SessionReader>()
  const loads = new WeakMap<Session, Announced>()
  runtime.onSkillLoad(ctx, ({ agent: { session }, name, path }) =>
    loads.set(session, new Map(loads.get(session)).set(name, path)),
  )

  const startReader = async (session: Session, { number }: Turn): Promise<SessionReader> => {
    const reader = new SessionReader(runtime, session.header)
    // The earlier turns of a resumed or forked session are only in its log.
    const log = number > 1 ? await readRecordedSession(ctx, session.id).catch(() => undefined) : undefined
    await reader.catchUp(readTurns(log?.events ?? []).turns.filter((earlier) => earlier.number < number))
    readers.set(session, reader)
    return reader
  }

  watchTurns(ctx, runtime, {
    onEnd(session, turn) {
      const place = { sessionId: session.id, turn: turn.number }
      const announced = loads.get(session)
      loads.delete(session)
      // A subagent's prompt may repeat a recipe's inputs, so it is not logged.
      if (isSubagent(session.header)) return runtime.log({ ...place, outcome: 'subagent-turn' })
      const route = routeOf(ctx, session)
      const isCaptured = packagesToCapture(ctx, runtime, session, turn).length > 0
      queue.admit(async () => {
        await nextTick()
        const reader = readers.get(session) ?? (await startReader(session, turn))
        const raw = await reader.read(turn, route, announced)
        if (!raw) return runtime.log({ ...place, outcome: 'recipe-turn' })
        if (raw.loaded.length && turn.ending === 'completed')
          queue.lookForEvolutions({ sessionId: raw.sessionId, cwd: raw.cwd, route })
        // The tool that such a turn defined and ran is captured as it is, which needs no model.
        if (isCaptured) return
        // Even a turn that is only logged is masked whole: what a step gives away as a secret may stand bare in the request.
        const saved = prepareTurn(raw, [...knownSecrets(runtime.options), ...reader.secrets, ...reader.recipeValues])
        const obstacle = findObstacle(runtime, turn)
        if (obstacle) runtime.log({ ...place, ...obstacle, task: saved.request })
        else await queue.add(saved, reader.secrets)
      })
    },
  })
}

function findObstacle(runtime: Runtime, turn: Turn): DraftResult | undefined {
  const { desk, options } = runtime
  if (!runtime.isOn('drafting'))
    return { outcome: 'drafting-off', detail: runtime.optionProblems.map(({ message }) => message).join(' ') }
  if (!options.enabled) return { outcome: 'drafting-off', detail: 'enabled: false' }
  if (turn.ending !== 'completed') return { outcome: 'turn-unfinished', detail: `(${turn.ending ?? 'aborted'})` }
  const calls = countToolCalls(turn, options)
  if (calls < options.minToolCalls)
    return { outcome: 'too-few-calls', detail: `${calls} < minToolCalls (${options.minToolCalls})` }
  return findHold(desk, options.maxProposalsPerDay)
}
