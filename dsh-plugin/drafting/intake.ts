import type {} from '@deepseek-ai/dsh-subagent'
import {
  type DraftResult,
  findReasonNotToDraft,
  isOnlyThanks,
  MESSAGE,
  type SavedTurn,
} from '../../core/features/learning/index.ts'
import { taskLine } from '../../core/library/activity/log-activity.ts'
import { countToolCalls } from '../../core/library/sessions/tool-calls.ts'
import type { Turn } from '../../core/library/sessions/turn.ts'
import { PURGED_TITLE, readSessionInfo } from '../../core/library/skills/session-info.ts'
import type { Context, Session } from '../dsh-versions/dsh-types.ts'
import { isHeadless, readEvent, readIncoming, type Route } from '../dsh-versions/index.ts'
import { ranRecipe } from '../recipes/privacy.ts'
import { routeOf } from '../runtime/model-call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { ancestryOf, isSubagent } from '../runtime/subagents.ts'
import { readLogBefore } from '../runtime/turns.ts'
import { packagesToCapture } from '../tool-skills/capture.ts'
import { hasNewFailure } from '../usage/outcomes.ts'
import { LONGEST_PAUSE_MS } from './attempt.ts'
import type { DraftQueue } from './queue.ts'
import { SessionEpisodes } from './session-episodes.ts'
import { SessionReader } from './session-reader.ts'
import { asOneTurn, isUnattended, type Work } from './works.ts'

/** The drafting state of one live session. */
interface SessionState {
  session: Session
  reader: SessionReader
  /** Unfinished work, which cannot be drafted from yet. */
  open: Set<Work>
  openGoal: string | undefined
  route: Route | undefined
  episodes: SessionEpisodes
}

interface Weighing {
  joins: boolean
  isShort: boolean
  obstacle: DraftResult | undefined
}

/** Saves each finished piece of work that qualifies and queues it for drafting. Logs why other work does not qualify. */
export class Intake {
  private readonly ctx: Context
  private readonly runtime: Runtime
  private readonly queue: DraftQueue
  private readonly sessions = new Map<Session, SessionState>()
  /** The paths of the skills that each session has loaded, by name. */
  private readonly loads = new WeakMap<Session, Map<string, string | undefined>>()
  /** Each session's last turn, from when it ends until the queue has processed it. */
  private readonly justEnded = new WeakMap<Session, Turn>()
  private readonly withActiveGoal = new WeakSet<Session>()
  private readonly runningChildren = new Set<string>()
  /** Turns whose tool is captured directly. They are not drafted from, so they need no model call. */
  private readonly captured = new WeakSet<Turn>()

  constructor(ctx: Context, runtime: Runtime, queue: DraftQueue) {
    this.ctx = ctx
    this.runtime = runtime
    this.queue = queue
    runtime.onSkillLoad(ctx, ({ agent: { session }, name, path }) =>
      this.loads.set(session, new Map(this.loads.get(session)).set(name, path)),
    )
    runtime.onTurnEnd(ctx, (session, turn) => this.takeIn(session, turn))
    ctx.on('session/event', (session, raw) => {
      const event = readEvent(raw)
      const waiting = event?.type === 'start' ? this.sessions.get(session)?.episodes.requestId : undefined
      if (waiting !== undefined) queue.held.add(waiting)
      if (event?.type === 'goal' && !isSubagent(session.header)) this.followGoal(session, event, raw.seq)
    })
    ctx.on('subagent/start', ({ id }) => void this.runningChildren.add(id))
    ctx.on('subagent/end', ({ id }) => {
      this.runningChildren.delete(id)
      for (const followed of this.sessions.values())
        if (followed.open.size > 0) queue.admit(() => this.closeFinishedWork(followed))
    })
    ctx.on('agent/disposed', ({ agent }) => queue.admit(() => this.leave(this.sessions.get(agent.session))))
  }

  /** Whether the session may continue without a new prompt, because a subagent will report or a goal has more rounds. */
  mayGoOn(session: Session): boolean {
    return this.runningChildren.size > 0 || this.withActiveGoal.has(session)
  }

  leaveAll(): void {
    this.queue.admit(async () => {
      for (const followed of this.sessions.values()) await this.leave(followed)
    })
  }

  private takeIn(session: Session, turn: Turn): void {
    const { ctx, runtime } = this
    const place = { sessionId: session.id, turn: turn.number }
    // A subagent's prompt may repeat a recipe's inputs, so it is not logged.
    if (isSubagent(session.header)) return runtime.log({ ...place, outcome: 'subagent-turn' })
    const route = routeOf(ctx, session)
    if (packagesToCapture(ctx, runtime, session, turn).length > 0) this.captured.add(turn)
    this.justEnded.set(session, turn)
    this.queue.admit(async () => {
      const followed = Object.assign(await this.follow(session, turn.number), { route })
      const { requestId = '' } = followed.episodes
      const work = await followed.reader.follow(turn, ranRecipe(session, turn.number), this.loads.get(session))
      followed.open.add(work)
      if (this.justEnded.get(session) === turn) this.justEnded.delete(session)
      await this.closeFinishedWork(followed).finally(() => this.queue.held.delete(requestId))
      if (work.turns.length === 1) runtime.log({ ...place, outcome: 'work-goes-on' })
    })
  }

  /** A goal can also end between turns, when the user clears it or after its last round. */
  private followGoal(session: Session, { id, isOver }: { id: string; isOver: boolean }, seq: number): void {
    this.withActiveGoal[isOver ? 'delete' : 'add'](session)
    const turn = this.runtime.turnsUnderWay.get(session)?.turn.number ?? Infinity
    this.queue.admit(async () => {
      const followed = await this.follow(session, turn, seq)
      followed.openGoal = isOver ? undefined : id
      await this.closeFinishedWork(followed)
    })
  }

  /** A resumed or forked session has turns that this process did not see. Only an open goal's rounds still need drafting. */
  private async follow(session: Session, nextTurn: number, nextSeq?: number): Promise<SessionState> {
    const known = this.sessions.get(session)
    if (known) return known
    const reader = new SessionReader(this.runtime, session.id)
    const { turns, route, openGoal } = await readLogBefore(session, nextTurn, nextSeq)
    const followed: SessionState = { session, reader, route, openGoal, open: new Set(), episodes: new SessionEpisodes() }
    for (const work of await reader.catchUp(turns, () => ancestryOf(this.ctx, session.id))) {
      if (hasOpenGoal(work, followed)) followed.open.add(work)
      else followed.episodes.end(reader.take(work))
    }
    this.sessions.set(session, followed)
    return followed
  }

  /** Closes all work, since no more reports will come. An open goal is skipped: a resume reads its rounds from the log. */
  private async leave(followed: SessionState | undefined): Promise<void> {
    if (!followed) return
    this.sessions.delete(followed.session)
    for (const work of followed.open) if (!hasOpenGoal(work, followed)) await this.close(work, followed)
  }

  private async closeFinishedWork(followed: SessionState): Promise<void> {
    for (const work of followed.open) if (this.isOver(work, followed)) await this.close(work, followed)
  }

  private isOver(work: Work, followed: SessionState): boolean {
    const { session } = followed
    if (work.goalId === undefined && work.children.size === 0) return true
    if (hasOpenGoal(work, followed) || [...work.children].some((id) => this.runningChildren.has(id))) return false
    // The next turn may be this work's last report or round.
    const { nextTurn = [], nextStep = [] } = this.ctx.get('agents')?.get(session.id)?.inbox ?? {}
    const isReportWaiting = [...nextTurn, ...nextStep].some((message) => readIncoming(message).origin === 'report')
    return !isReportWaiting && !this.runtime.turnsUnderWay.has(session) && !this.justEnded.has(session)
  }

  private async close(open: Work, followed: SessionState): Promise<void> {
    const { runtime, queue } = this
    const { session, reader, route, episodes } = followed
    followed.open.delete(open)
    // A subagent may have loaded a recipe after the turn that started it had ended.
    if (open.turns.some(({ number }) => ranRecipe(session, number))) reader.keepPrivate(open)
    const work = reader.take(open)
    const turn = asOneTurn(work.turns)
    const place = { sessionId: session.id, turn: turn.number }
    const isCaptured = work.turns.some((each) => this.captured.has(each))
    const { joins, isShort, obstacle } = await this.weigh(work, episodes, isCaptured)
    const secrets = await runtime.secretsOf(session)
    // Earlier turns would bring back what Purge has erased.
    const isPurged = readSessionInfo(runtime.desk, session.id)?.title === PURGED_TITLE
    const earlier = isPurged ? {} : { leadUp: joins ? episodes.gathered : [], background: episodes.background }
    const saved = await reader.read(work, {
      route,
      secrets,
      announced: this.loads.get(session),
      withSteps: !obstacle,
      ...earlier,
    })
    if (!saved) return runtime.log({ ...place, outcome: 'recipe-turn' })
    if (saved.loaded.length && turn.ending === 'completed')
      queue.lookForEvolutions({ sessionId: session.id, cwd: turn.cwd, route })
    if (isCaptured) return
    if (joins) episodes.join(work, isShort)
    else if (obstacle?.outcome !== 'drafting-off' && saysSomething(turn) && episodes.gathered.length === 0) episodes.end(work)
    if (obstacle) return runtime.log({ ...place, ...obstacle, task: saved.request, cwd: saved.cwd })
    await this.request(saved, work, episodes, secrets)
  }

  /** Decides whether the work joins the session's episode, and what keeps it from the model for now. */
  private async weigh(work: Work, episodes: SessionEpisodes, isCaptured: boolean): Promise<Weighing> {
    const { desk, options } = this.runtime
    const own = await findObstacle(this.runtime, work)
    const isShort = own?.outcome === 'too-few-calls' || own?.outcome === 'turn-unfinished'
    const mayBeGathered = isShort && !isUnattended(work.turns) && saysSomething(asOneTurn(work.turns))
    const joins = !work.ranRecipe && !isCaptured && (!own || mayBeGathered)
    if (joins) await this.takeBackRequest(episodes)
    work.hasNewFailure = await hasNewFailure(work.turns)
    const isDue = joins && isShort && episodes.isWorthJudgingWith(work, options)
    return { joins, isShort, obstacle: isDue ? await findReasonNotToDraft(desk, options, false) : own }
  }

  private async request(saved: SavedTurn, work: Work, episodes: SessionEpisodes, secrets: string[]): Promise<void> {
    const { runtime } = this
    const { sessionId, turn, request: task, cwd } = saved
    const isGathering = episodes.gathered.length > 0
    // A headless run has no next turn to wait for.
    const delayMs = isGathering && !isHeadless(this.ctx) ? Math.min(runtime.options.quietMs, LONGEST_PAUSE_MS) : 0
    const said = work.origin === 'person' ? saidIn(saved) : undefined
    const id = await this.queue.add(saved, secrets, { unattended: isUnattended(work.turns), delayMs, said })
    if (isGathering) episodes.requestId = id
    if (delayMs > 0) runtime.log({ sessionId, turn, outcome: 'waits-for-quiet', task, cwd })
  }

  /** The gathered work is judged with the next work, unless its own request has already started. */
  private async takeBackRequest(episodes: SessionEpisodes): Promise<void> {
    const { requestId } = episodes
    episodes.requestId = undefined
    if (requestId !== undefined && !(await this.queue.takeBack(requestId))) episodes.end()
  }
}

function saysSomething(turn: Turn): boolean {
  return turn.steps.length > 0 || !isOnlyThanks(turn)
}

function saidIn({ leadUp = [], request }: SavedTurn): string {
  return taskLine([...leadUp.filter(({ tool }) => tool === MESSAGE).map(({ input }) => input), request].join(' → '))
}

function hasOpenGoal({ goalId }: Work, { openGoal }: SessionState): boolean {
  return goalId !== undefined && goalId === openGoal
}

async function findObstacle(runtime: Runtime, { origin, turns }: Work): Promise<DraftResult | undefined> {
  const { desk, options } = runtime
  const turn = asOneTurn(turns)
  if (!runtime.isOn('drafting'))
    return { outcome: 'drafting-off', detail: runtime.optionProblems.map(({ message }) => message).join(' ') }
  if (!options.enabled) return { outcome: 'drafting-off', detail: 'enabled: false' }
  if (origin === 'schedule') return { outcome: 'scheduled-turn' }
  if (turn.ending !== 'completed') return { outcome: 'turn-unfinished', detail: `(${turn.ending ?? 'aborted'})` }
  const calls = countToolCalls(turn, options)
  if (calls < options.minToolCalls)
    return { outcome: 'too-few-calls', detail: `${calls} < minToolCalls (${options.minToolCalls})` }
  return findReasonNotToDraft(desk, options, isUnattended(turns))
}
