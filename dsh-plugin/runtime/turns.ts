import { collectInSlices } from '../../core/base/slices.ts'
import { REPORT } from '../../core/features/learning/index.ts'
import type { Context, Session } from '../dsh-versions/dsh-types.ts'
import {
  childStartedBy,
  eventsOf,
  folderOf,
  type Incoming,
  type Origin,
  type RawEvent,
  readEvent,
  type RecordedSession,
  requestAmong,
  type Route,
  type TurnEvent,
} from '../dsh-versions/index.ts'
import type { Runtime } from './runtime.ts'

export interface Step {
  tool: string
  /** The parsed JSON, or the model's raw text if it was not valid JSON. */
  arguments: unknown
  result: string
  /** Also true if no result came. A shell command that exits non-zero is not a failed call. */
  failed: boolean
  /** What the agent said just before the call. */
  remark?: string | undefined
  /** Called from inside `run_code`. */
  inCode: boolean
  /** The session's folder at the time. */
  cwd?: string | undefined
}

/** One turn, unmasked. */
export interface Turn {
  number: number
  /** The id of the request's message. Forks copy this id, so it identifies the turn in every fork. */
  id?: string | undefined
  origin: Origin
  /** Everything the user typed during the turn, or else a goal's objective, a scheduled prompt or a report. */
  request: string
  attachments?: string[]
  /** All other text that entered the turn. It is only searched for secrets. */
  context: string[]
  steps: Step[]
  /** The agent's last text. */
  answer: string
  /** The skills named as `/name`. */
  invoked: string[]
  picked: string[]
  /** The subagents that the turn started. */
  children: string[]
  /** The subagent whose report started the turn. */
  reporter?: string | undefined
  /** The goal that the turn is a round of, or that the turn changed. */
  goalId?: string | undefined
  /** The session's folder at the end of the turn. */
  cwd?: string | undefined
  /** DSH's end reason, such as `completed` or `error`. Absent while the turn runs, and for some cancelled turns. */
  ending?: string | undefined
}

export type TurnsUnderWay = Pick<WeakMap<Session, { turn: Turn }>, 'has' | 'get'>

/** Gathers a turn from its events. */
class TurnInProgress {
  readonly turn: Turn
  private readonly calls = new Map<string, Step>()
  private readonly messages: Incoming[] = []
  private remark = ''

  constructor(number: number, cwd: string | undefined) {
    const lists = { context: [], steps: [], invoked: [], picked: [], children: [] }
    this.turn = { number, cwd, origin: 'other', request: '', answer: '', ...lists }
  }

  add(event: TurnEvent): void {
    const { turn } = this
    switch (event.type) {
      case 'message':
        return this.addMessage(event.message)
      case 'invocation':
        turn.invoked.push(event.name)
        return this.addMessage({ origin: 'context', text: event.text })
      case 'call':
        return void this.calls.set(event.callId, this.addStep({ tool: event.name, arguments: parseArguments(event.arguments) }))
      case 'result':
        Object.assign(this.calls.get(event.callId) ?? {}, { result: event.text, failed: event.failed })
        return this.addChild(childStartedBy(event.text))
      case 'call-in-code':
        this.addStep({ tool: event.name, arguments: event.arguments, result: event.text, failed: event.failed, inCode: true })
        return this.addChild(childStartedBy(event.text))
      case 'child':
        return this.addChild(event.id)
      case 'answer':
        this.remark = event.text.trim()
        return void (turn.answer = event.text.trim() || turn.answer)
      case 'pick':
        return void turn.picked.push(event.name)
      case 'goal':
        return void (turn.goalId = event.id)
      case 'folder':
        return void (turn.cwd = event.cwd)
      case 'end':
        return void (turn.ending = event.reason)
    }
  }

  private addMessage(message: Incoming): void {
    const { turn, messages } = this
    messages.push(message)
    if (message.attachments) turn.attachments = [...(turn.attachments ?? []), ...message.attachments]
    if (message.origin === 'report') this.addStep({ tool: REPORT, arguments: '', result: message.text, failed: false })
    const { origin, parts, text } = requestAmong(messages)
    const context = messages.filter((each) => each.origin !== origin && each.origin !== 'report').map((each) => each.text)
    const goalId = message.goalId ?? turn.goalId
    Object.assign(turn, { id: parts[0]?.id, origin, request: text, context, reporter: parts[0]?.sender, goalId })
  }

  private addStep(known: Pick<Step, 'tool' | 'arguments'> & Partial<Step>): Step {
    const step = {
      result: '',
      failed: true,
      inCode: false,
      cwd: this.turn.cwd,
      ...known,
      ...(this.remark && { remark: this.remark }),
    }
    this.remark = ''
    this.turn.steps.push(step)
    return step
  }

  private addChild(id: string | undefined): void {
    if (id !== undefined && !this.turn.children.includes(id)) this.turn.children.push(id)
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

export interface Log {
  /** Oldest first. */
  turns: Turn[]
  /** The route that the session used last. */
  route: Route | undefined
  /** The goal that is not over yet. */
  openGoal: string | undefined
}

export async function readLog({ header, events }: RecordedSession): Promise<Log> {
  const log: Log = { turns: [], route: undefined, openGoal: undefined }
  let { cwd } = header
  let current: TurnInProgress | undefined
  function* read(): Generator<void> {
    for (const raw of events) {
      const event = readEvent(raw)
      if (!event) continue
      if (event.type === 'start') log.turns.push((current = new TurnInProgress(event.turn, cwd)).turn)
      else if (event.type === 'route') log.route = event.route
      else if (event.type === 'folder') cwd = event.cwd
      else if (event.type === 'goal') log.openGoal = event.isOver ? undefined : event.id
      if (current?.turn.ending === undefined) current?.add(event)
      yield
    }
  }
  await collectInSlices(read())
  return log
}

/** A live session's log as it was before the turn with this number, and before the event `seq`. */
export function readLogBefore(session: Session, turn: number, seq = Infinity): Promise<Log> {
  const events = turn > 1 ? eventsOf(session).slice(0, seq) : []
  const end = events.findIndex(({ type, data }) => type === 'turn/start' && (data as { turn: number }).turn >= turn)
  return readLog({ header: session.header, events: end < 0 ? events : events.slice(0, end) })
}
