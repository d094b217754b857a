import { type Log, readTurns, type Turn, TurnInProgress } from '../../core/library/sessions/turn.ts'
import type { Context, Session } from '../dsh-versions/dsh-types.ts'
import { eventsOf, folderOf, type RawEvent, readEvent } from '../dsh-versions/index.ts'
import type { Runtime } from './runtime.ts'

export type TurnsUnderWay = Pick<WeakMap<Session, { turn: Turn }>, 'has' | 'get'>

/**
 * Tracks the turns of every session, including subagents, and returns the running ones. `onEnd` is called once per turn, inside
 * DSH's own event. In DSH 0.1, a turn that is cancelled during a model request has no end event, and so no `ending`.
 */
export function followTurns(ctx: Context, runtime: Runtime, onEnd: (session: Session, turn: Turn) => void): TurnsUnderWay {
  const running = new WeakMap<Session, TurnInProgress>()
  const end = (session: Session): void => {
    const turn = running.get(session)?.turn
    running.delete(session)
    if (turn) onEnd(session, turn)
  }
  const follow = (session: Session, raw: RawEvent): void => {
    const event = readEvent(raw)
    if (event?.type === 'start') {
      end(session)
      running.set(session, new TurnInProgress(event.turn, folderOf(ctx, session)))
    } else if (event) {
      running.get(session)?.add(event)
      if (event.type === 'end') end(session)
    }
  }
  // DSH restarts the plugin when its row changes, even in the middle of a turn, so replay the events of running turns.
  runtime.guard('following a turn', () => {
    for (const { session, status } of ctx.get('agents')?.list() ?? []) {
      const events = status === 'running' ? eventsOf(session) : []
      const last = events.slice(events.findLastIndex(({ type }) => type === 'turn/start'))
      if (!last.some(({ type }) => type === 'turn/end')) for (const raw of last) follow(session, raw)
    }
  })
  ctx.on('session/event', (session, raw) => runtime.guard('following a turn', () => follow(session, raw)))
  ctx.on('agent/status', ({ agent, status }) => {
    if (status === 'idle') end(agent.session)
  })
  return running
}

/** A live session's log as it was before the turn with this number, and before the event `seq`. */
export function readLogBefore(session: Session, turn: number, seq = Infinity): Promise<Log> {
  const events = turn > 1 ? eventsOf(session).slice(0, seq) : []
  const end = events.findIndex(({ type, data }) => type === 'turn/start' && (data as { turn: number }).turn >= turn)
  return readTurns({ header: session.header, events: end < 0 ? events : events.slice(0, end) })
}
