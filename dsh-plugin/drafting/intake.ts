import { setImmediate as nextTick } from 'node:timers/promises'
import { findHold } from '../../core/drafting/allowance.ts'
import type { DraftResult } from '../../core/drafting/drafter.ts'
import { ranRecipe } from '../recipes/privacy.ts'
import type { Context, Session } from '../runtime/dsh-types.ts'
import { eventsOf, folderOf } from '../runtime/dsh-versions.ts'
import { routeOf } from '../runtime/model-call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { ancestryOf, isSubagent, readTurns, type Turn } from '../runtime/turns.ts'
import { packagesToCapture } from '../tool-skills/capture.ts'
import { type Announced, countToolCalls } from '../usage/skill-loads.ts'
import type { DraftQueue } from './queue.ts'
import { SessionReader } from './session-reader.ts'

/** Saves each turn that qualifies and queues its draft, and logs why any other does not. */
export function takeInTurns(ctx: Context, runtime: Runtime, queue: DraftQueue): void {
  const readers = new WeakMap<Session, SessionReader>()
  const loads = new WeakMap<Session, Announced>()
  runtime.onSkillLoad(ctx, ({ agent: { session }, name, path }) =>
    loads.set(session, new Map(loads.get(session)).set(name, path)),
  )

  const startReader = async (session: Session, { number }: Turn, cwd: string | undefined): Promise<SessionReader> => {
    const reader = new SessionReader(runtime, session.id)
    // A resumed or forked session has turns that this process did not see.
    const earlier = number > 1 ? readTurns(eventsOf(session)).turns.filter((turn) => turn.number < number) : []
    await reader.catchUp(earlier, cwd, await ancestryOf(ctx, session.id))
    readers.set(session, reader)
    return reader
  }

  runtime.onTurnEnd(ctx, (session, turn) => {
    const place = { sessionId: session.id, turn: turn.number }
    const announced = loads.get(session)
    loads.delete(session)
    // A subagent's prompt may repeat a recipe's inputs, so it is not logged.
    if (isSubagent(session.header)) return runtime.log({ ...place, outcome: 'subagent-turn' })
    const route = routeOf(ctx, session)
    const isCaptured = packagesToCapture(ctx, runtime, session, turn).length > 0
    queue.admit(async () => {
      await nextTick()
      const cwd = await folderOf(ctx, session)
      const reader = readers.get(session) ?? (await startReader(session, turn, cwd))
      // Even a turn that is only logged is masked whole: what a step gives away as a secret may stand bare in the request.
      const saved = await reader.read(turn, { cwd, route, announced, ranRecipe: ranRecipe(session, turn.number) })
      if (!saved) return runtime.log({ ...place, outcome: 'recipe-turn' })
      if (saved.loaded.length && turn.ending === 'completed') queue.lookForEvolutions({ sessionId: session.id, cwd, route })
      // The tool that such a turn defined and ran is captured as it is, which needs no model.
      if (isCaptured) return
      const obstacle = findObstacle(runtime, turn)
      if (obstacle) runtime.log({ ...place, ...obstacle, task: saved.request })
      else await queue.add(saved, reader.secrets)
    })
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
