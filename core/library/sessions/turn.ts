import { collectInSlices } from '../../base/slices.ts'
import { childStartedBy, type RawEvent, readEvent, type Route, type TurnEvent } from './events.ts'
import { type Incoming, type Origin, requestAmong } from './messages.ts'

/** The step that stands for a subagent's or background job's report. No real tool can have this name. */
export const REPORT = 'report received'

export interface SessionLog {
  header: { cwd?: string | undefined; origin?: string | undefined }
  events: Iterable<RawEvent>
}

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
  /** What the turn's model requests read and wrote, as the provider counted it. */
  tokens: number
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

/** Gathers a turn from its events. */
export class TurnInProgress {
  readonly turn: Turn
  private readonly calls = new Map<string, Step>()
  private readonly messages: Incoming[] = []
  private remark = ''

  constructor(number: number, cwd: string | undefined) {
    const lists = { context: [], steps: [], invoked: [], picked: [], children: [] }
    this.turn = { number, cwd, origin: 'other', request: '', answer: '', tokens: 0, ...lists }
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
        turn.tokens += event.tokens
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

export interface Log {
  /** Oldest first. */
  turns: Turn[]
  /** The route that the session used last. */
  route: Route | undefined
  /** The goal that is not over yet. */
  openGoal: string | undefined
}

export async function readTurns({ header, events }: SessionLog): Promise<Log> {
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
