import { draftSuggested, releaseSavedTurn, type SavedTurn, saveTurn } from '../../core/features/learning/index.ts'
import {
  claimRequest,
  leaveRequest,
  listRequests,
  noteProgress,
  releaseRequest,
  removeRequest,
} from '../../core/library/activity/requests.ts'
import { rootsOfSession } from '../../core/library/search/searched-roots.ts'
import type { Context } from '../dsh-versions/dsh-types.ts'
import { launchOptions, type Route } from '../dsh-versions/index.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { within } from '../runtime/within.ts'
import { attempt, type DraftingRequest, failedWith, logResult, LONGEST_PAUSE_MS } from './attempt.ts'
import { automaticTurnIdOf, isDraftingAsk } from './jobs.ts'
import { drafterFor, type JobContext } from './model.ts'

interface EvolutionScope {
  sessionId: string
  cwd: string | undefined
  route: Route | undefined
}

export interface Waiting {
  id: string
  /** Whether the request comes from a turn of this process. */
  isOwn: boolean
  dueInMs: number
  /** Whether this profile lacks the request's model. */
  lacksRoute: boolean
}

/** Decides which requests a DSH handles itself, which depends on how long it will run. */
export interface Share {
  takes(request: Omit<Waiting, 'id'>): boolean
  /** Called on each change with the requests that this DSH does not take and another DSH of the same profile could. */
  passOn?(requests: Waiting[]): void
}

interface TurnHandling {
  unattended: boolean
  /** How long to wait, in case the conversation goes on. */
  delayMs: number
  said: string | undefined
}

const JUST_ENDED = { isOwn: true, dueInMs: 0, lacksRoute: false }

/**
 * Handles the request files one at a time, so that each request sees the candidates filed before it. A request stays on disk
 * until its outcome is known, so another process can finish it if this one dies.
 */
export class DraftQueue {
  private readonly ctx: Context
  private readonly runtime: Runtime
  private readonly share: () => Share
  private readonly evolutionScopes = new Map<string, EvolutionScope>()
  /** The session secrets for each request from this process. They are never stored, so another process drafts without them. */
  private readonly own = new Map<string, string[]>()
  /** Finished requests whose files remain, for example on a read-only disk. They must not cause another model call. */
  private readonly done = new Set<string>()
  /** Requests whose model is missing. They are retried after the next turn, when the user may have set the model up. */
  private readonly withoutRoute = new Set<string>()
  /** Requests that wait for their session to be quiet, while a turn of that session is under way. */
  readonly held = new Set<string>()
  private intake: Promise<unknown> = Promise.resolve()
  private work: Promise<unknown>
  private pause: { over: Promise<void>; end(): void } | undefined
  private current = new AbortController()
  private serving: string | undefined
  private stopped = false

  constructor(ctx: Context, runtime: Runtime, share: () => Share) {
    this.ctx = ctx
    this.runtime = runtime
    this.share = share
    // DSH may mount its model adapters after this plugin.
    this.work = runtime.guardAsync('waiting for DSH to start', () => ctx.get('loader')?.await())
  }

  /** Runs `task` after earlier `admit` calls, without waiting for drafting. Then handles the requests that it queued. */
  admit(task: () => Promise<void>): void {
    this.intake = this.intake.then(() => this.runtime.guardAsync('saving a turn', task))
    this.wake()
  }

  /** Queues an already masked turn for drafting, and returns the id of its request. */
  async add(turn: SavedTurn, secrets: string[], { unattended, delayMs, said }: TurnHandling): Promise<string> {
    const { desk } = this.runtime
    const ask = { type: 'draft', sessionId: turn.sessionId, turn: turn.turn, turnId: turn.id, said } as const
    const timing = { ...JUST_ENDED, dueInMs: delayMs }
    const claimed = !this.stopped && this.share().takes(timing)
    saveTurn(desk, turn)
    const { id } = await leaveRequest(desk, { ...ask, ...(unattended && { unattended }) }, { claimed, delayMs })
    this.withoutRoute.clear()
    if (claimed) this.own.set(id, secrets)
    else this.share().passOn?.([{ id, ...timing }])
    return id
  }

  /** Takes back a request that still waits, so that its turns can be judged with later ones. Returns whether it was in time. */
  async takeBack(id: string): Promise<boolean> {
    const { desk } = this.runtime
    const request = listRequests(desk).find((each) => each.id === id)
    if (!request || this.serving === id || (request.claimedBy !== process.pid && !claimRequest(desk, id))) return false
    removeRequest(desk, id)
    this.own.delete(id)
    await releaseSavedTurn(desk, automaticTurnIdOf(request.ask)!)
    return true
  }

  /** Schedules a check for suggested evolutions of this session's skills, to run after all requests. */
  lookForEvolutions(scope: EvolutionScope): void {
    if (this.share().takes(JUST_ENDED)) this.evolutionScopes.set(scope.sessionId, scope)
  }

  wake(): void {
    const { intake } = this
    this.work = this.work.then(() => intake).then(() => this.runtime.guardAsync('drafting', () => this.drain()))
  }

  /** Aborts the current model call if the user cancelled its request or Purge erased it. */
  dropCancelled(): void {
    if (this.serving !== undefined && !this.isOnDisk(this.serving)) this.current.abort()
  }

  /** Resolves once nothing is left that this process would do, at once or after a pause. */
  async whenIdle(): Promise<void> {
    for (let work; work !== this.work;) {
      await (work = this.work)
      await this.pause?.over
    }
  }

  /** Starts no more jobs. The current job gets `graceMs` to finish, and unfinished requests are left to the next process. */
  async stop(graceMs: number): Promise<void> {
    const wasStopped = this.stopped
    this.stopped = true
    this.pause?.end()
    await within(wasStopped ? 0 : graceMs, this.work)
    this.current.abort()
    await this.intake
    this.runtime.guard('handing drafts on', () => this.releaseClaims())
  }

  /** Makes this process's requests that wait for a quiet session due, since their sessions are over. Returns whether there were any. */
  async endQuietTime(): Promise<boolean> {
    const { desk } = this.runtime
    await this.intake
    const waiting = listRequests(desk).filter(({ id, notBefore, tries }) => this.own.has(id) && notBefore !== undefined && !tries)
    for (const { id } of waiting)
      if (claimRequest(desk, id)) await noteProgress(desk, id, { notBefore: undefined }).finally(() => releaseRequest(desk, id))
    return waiting.length > 0
  }

  private async drain(): Promise<void> {
    const { runtime } = this
    this.pause?.end()
    while (!this.stopped && runtime.isOn('drafting')) {
      const request = this.claimNext()
      const [scope] = this.evolutionScopes.values()
      if (request) await this.serve(request)
      else if (scope) await this.suggest(scope)
      else return
    }
  }

  /** The user's requests come first. A claim with this process's id is taken over, even if a dead process made it. */
  private claimNext(): DraftingRequest | undefined {
    const { desk, options } = this.runtime
    const share = this.share()
    const { profile } = launchOptions()
    const waiting = listRequests(desk)
      .flatMap(({ ask, ...request }) => (isDraftingAsk(ask) ? { ...request, ask } : []))
      .filter(({ id, claimedBy = process.pid }) => claimedBy === process.pid && !this.withoutRoute.has(id) && !this.held.has(id))
      .map((request) => {
        const { id, ask, lackedBy = [] } = request
        const isAsked = automaticTurnIdOf(ask) === undefined
        return { ...request, isAsked, isOwn: this.own.has(id), dueInMs: dueIn(request), lacksRoute: lackedBy.includes(profile) }
      })
      .filter(({ isAsked }) => isAsked || options.enabled)
      .sort((a, b) => Number(b.isAsked) - Number(a.isAsked))
    const taken = waiting.filter((request) => share.takes(request))
    share.passOn?.(waiting.filter((request) => !taken.includes(request) && !request.lacksRoute))
    const next = taken.find(({ id, claimedBy, dueInMs }) => dueInMs === 0 && (claimedBy !== undefined || claimRequest(desk, id)))
    const pausesMs = taken.map(({ dueInMs }) => dueInMs).filter(Boolean)
    if (!next && pausesMs.length > 0) this.wakeAfter(Math.min(...pausesMs))
    return next
  }

  private wakeAfter(ms: number): void {
    this.pause?.end()
    const { promise: over, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(() => this.wake(), ms)
    this.pause = { over, end: () => resolve(clearTimeout(timer)) }
  }

  private async serve(request: DraftingRequest): Promise<void> {
    const { desk } = this.runtime
    const { id, ask } = request
    const payer = ask.type === 'draft' && ask.turnId !== undefined ? (ask.unattended ? 'unattended' : 'attended') : 'asked'
    this.serving = id
    const result = this.done.has(id) ? 'ended' : await attempt(this.newJob(payer, this.own.get(id)), request)
    this.serving = undefined
    if (result === 'no-route') this.withoutRoute.add(id)
    if (result !== 'ended' && this.isOnDisk(id)) return
    this.done.add(id)
    this.own.delete(id)
    const turnId = automaticTurnIdOf(ask)
    if (turnId !== undefined) await releaseSavedTurn(desk, turnId)
    removeRequest(desk, id)
    if (this.isOnDisk(id)) throw new Error(`The request ${id} could not be removed.`)
    this.done.delete(id)
  }

  private isOnDisk(id: string): boolean {
    return listRequests(this.runtime.desk).some((request) => request.id === id)
  }

  private async suggest({ sessionId, cwd, route }: EvolutionScope): Promise<void> {
    const { desk, options } = this.runtime
    this.evolutionScopes.delete(sessionId)
    if (!options.enabled) return
    const job = this.newJob('unattended')
    const result = await draftSuggested(await drafterFor(job, route), rootsOfSession(desk, options, sessionId, cwd)).catch(
      failedWith,
    )
    if (!job.signal.aborted) logResult(job, result)
  }

  private newJob(payer: JobContext['payer'], secrets: string[] = []): JobContext {
    const current = (this.current = new AbortController())
    // During shutdown DSH's model routes are already gone, so a new call is left to the next process.
    const beforeCall = (): void => {
      if (this.stopped) current.abort()
      current.signal.throwIfAborted()
    }
    return { ctx: this.ctx, runtime: this.runtime, signal: current.signal, beforeCall, payer, place: {}, secrets }
  }

  private releaseClaims(): void {
    const { desk } = this.runtime
    for (const { id, ask, claimedBy } of listRequests(desk)) {
      if (claimedBy !== process.pid || !isDraftingAsk(ask) || this.done.has(id)) continue
      releaseRequest(desk, id)
      this.runtime.log({ outcome: 'draft-postponed', ...(ask.type === 'draft' && { sessionId: ask.sessionId, turn: ask.turn }) })
    }
  }
}

/** A delay longer than any pause comes from a wrong clock, so it is ignored. */
function dueIn({ notBefore }: DraftingRequest): number {
  const ms = notBefore === undefined ? 0 : Date.parse(notBefore) - Date.now()
  return ms > 0 && ms <= LONGEST_PAUSE_MS ? ms : 0
}
