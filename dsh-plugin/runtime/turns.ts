import { secretsOfTurn } from '../../core/drafting/prepare-turn.ts'
import { worthRemembering } from '../../core/secrets/mask.ts'
import type { Context, Session } from './dsh-types.ts'
import {
  eventsOf,
  liveSession,
  type RawEvent,
  readEvent,
  readRecordedSession,
  type Route,
  type SessionHeader,
  type TurnEvent,
} from './dsh-versions.ts'
import type { Runtime } from './runtime.ts'

export interface Step {
  tool: string
  /** Parsed, or the model's own text where that was not JSON. */
  arguments: unknown
  result: string
  /** Also where no result came. A shell command that exits non-zero is not a failed call. */
  failed: boolean
  /** Called from inside `run_code`. */
  inCode: boolean
}

/** One turn, unmasked. */
export interface Turn {
  number: number
  /** All that the person typed during the turn. */
  request: string
  steps: Step[]
  /** The agent's last text. */
  answer: string
  /** The skills named as `/name`. */
  invoked: string[]
  picked: string[]
  /** DSH's reason: `completed`, `error`, `aborted` and so on. Absent while it runs, and for some cancelled turns. */
  ending?: string
}

/** Gathers a turn from its events. */
class TurnInProgress {
  readonly turn: Turn
  private readonly calls = new Map<string, Step>()

  constructor(number: number) {
    this.turn = { number, request: '', steps: [], answer: '', invoked: [], picked: [] }
  }

  add(event: TurnEvent): void {
    const { turn } = this
    if (event.type === 'request') turn.request = turn.request ? `${turn.request}\n\n${event.text}` : event.text
    else if (event.type === 'answer') turn.answer = event.text.trim() || turn.answer
    else if (event.type === 'invocation') turn.invoked.push(event.name)
    else if (event.type === 'pick') turn.picked.push(event.name)
    else if (event.type === 'end') turn.ending = event.reason
    else if (event.type === 'call-in-code') {
      turn.steps.push({ tool: event.name, arguments: event.arguments, result: event.text, failed: event.failed, inCode: true })
    } else if (event.type === 'call') {
      const step = { tool: event.name, arguments: parseArguments(event.arguments), result: '', failed: true, inCode: false }
      turn.steps.push(step)
      this.calls.set(event.callId, step)
    } else if (event.type === 'result') {
      Object.assign(this.calls.get(event.callId) ?? {}, { result: event.text, failed: event.failed })
    }
  }
}

function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text // Models do write broken JSON, and DSH logs it as it came.
  }
}

/**
 * Follows the turns of every session, subagents' too, and returns those under way. `onEnd` is called once for each, inside DSH's
 * own event. DSH leaves a turn without an end when it is cancelled during a model request; it then has no `ending`.
 */
export function followTurns(
  ctx: Context,
  runtime: Runtime,
  onEnd: (session: Session, turn: Turn) => void,
): { has(session: Session): boolean } {
  const running = new WeakMap<Session, TurnInProgress>()
  const end = (session: Session): void => {
    const turn = running.get(session)?.turn
    running.delete(session)
    if (turn) onEnd(session, turn)
  }
  // DSH starts the plugin anew whenever its row changes, also in the middle of a turn.
  runtime.guard('following a turn', () => {
    for (const { session, status } of ctx.get('agents')?.list() ?? []) {
      const last = status === 'running' ? gather(eventsOf(session)).turns.at(-1) : undefined
      if (last && last.turn.ending === undefined) running.set(session, last)
    }
  })
  ctx.on('session/event', (session, raw) =>
    runtime.guard('following a turn', () => {
      const event = readEvent(raw)
      if (event?.type === 'start') {
        end(session)
        running.set(session, new TurnInProgress(event.turn))
      } else if (event) {
        running.get(session)?.add(event)
        if (event.type === 'end') end(session)
      }
    }),
  )
  ctx.on('agent/status', ({ agent, status }) => {
    if (status === 'idle') end(agent.session)
  })
  return running
}

/** The turns of a log, oldest first, and the route that it last used. */
export function readTurns(events: readonly RawEvent[]): { turns: Turn[]; route: Route | undefined } {
  const { turns, route } = gather(events)
  return { turns: turns.map(({ turn }) => turn), route }
}

function gather(events: readonly RawEvent[]): { turns: TurnInProgress[]; route: Route | undefined } {
  const turns: TurnInProgress[] = []
  let route: Route | undefined
  for (const raw of events) {
    const event = readEvent(raw)
    if (event?.type === 'start') turns.push(new TurnInProgress(event.turn))
    else if (event?.type === 'route') route = event.route
    else if (event && turns.at(-1)?.turn.ending === undefined) turns.at(-1)?.add(event)
  }
  return { turns, route }
}

/** What a live session's turns have given away as secret. It reads them all, so it is for what happens seldom. */
export function secretsOfSession(session: Session): string[] {
  const { turns } = readTurns(eventsOf(session))
  return worthRemembering(turns.flatMap((turn, index) => secretsOfTurn({ ...turn, lastAnswer: turns[index - 1]?.answer })))
}

export function isSubagent({ origin }: SessionHeader): boolean {
  return origin === 'subagent'
}

/** The session, then the one that it is a fork or a subagent of, and so on up to the first. */
export async function ancestryOf(ctx: Context, sessionId: string): Promise<string[]> {
  const ancestry: string[] = []
  for (let id: string | undefined = sessionId; id !== undefined && !ancestry.includes(id);) {
    ancestry.push(id)
    // A session whose log was deleted ends the line.
    const header: SessionHeader | undefined =
      liveSession(ctx, id)?.header ?? (await readRecordedSession(ctx, id).catch(() => undefined))?.header
    id = header?.parentSession
  }
  return ancestry
}
