import { draftSuggested, releaseSavedTurn, type SavedTurn, saveTurn } from '../../core/features/learning/index.ts'
import { claimRequest, leaveRequest, listRequests, releaseRequest, removeRequest } from '../../core/library/activity/requests.ts'
import { rootsOfSession } from '../../core/library/search/searched-roots.ts'
import type { Context } from '../dsh-versions/dsh-types.ts'
import { launchOptions, type Route } from '../dsh-versions/index.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { within } from '../runtime/within.ts'
import { attempt, type DraftingRequest, failedWith, logResult, LONGEST_PAUSE_MS } from './attempt.ts'
import { isDraftingAsk, unaskedTurnOf } from './jobs.ts'
import { drafterFor, type JobContext } from './model.ts'

interface SkillUser {
  sessionId: string
  cwd: string | undefined
  route: Route | undefined
}

export interface Waiting {
  id: string
  /** It comes from a turn of this process. */
  isOwn: boolean
  dueInMs: number
  /** This profile does not have its model. */
  lacksRoute: boolean
}

/** Which work a DSH does itself. That depends on how long it will live. */
export interface Share {
  takes(request: Omit<Waiting, 'id'>): boolean
  /** Is told, at each change, of the requests that it does not take and that another DSH of its profile could do. */
  passOn?(requests: Waiting[]): void
}

const JUST_ENDED = { isOwn: true, dueInMs: 0, lacksRoute: false }

/**
 * Works through the request files, one at a time, so that each draft sees the candidates of those before it.
 * A request stays on disk until its outcome is known, so whatever ends this process, another can finish it.
 */
export class DraftQueue {
  private readonly ctx: Context
  private readonly runtime: Runtime
  private readonly share: () => Share
  private readonly skillUsers = new Map<string, SkillUser>()
  /** The requests of this process's turns, with their session's secrets. These are never written, so another process does without. */
  private readonly own = new Map<string, string[]>()
  /** Requests that have their outcome but are still on disk, as a read-only one leaves them. They are not paid for again. */
  private readonly done = new Set<string>()
  /** Tried again after the next turn, by when the person may have set the route up. */
  private readonly withoutRoute = new Set<string>()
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
    // DSH mounts its model adapters beside us, in no fixed order.
    this.work = runtime.guardAsync('waiting for DSH to start', () => ctx.get('loader')?.await())
  }

  /** Runs `takeIn` after those before it and without waiting for any draft, then works on what it queued. */
  admit(takeIn: () => Promise<void>): void {
    this.intake = this.intake.then(() => this.runtime.guardAsync('saving a turn', takeIn))
    this.wake()
  }

  /** Queues the draft of a turn that is masked already. */
  async add(turn: SavedTurn, secrets: string[], unattended: boolean): Promise<void> {
    const { desk } = this.runtime
    const ask = { type: 'draft', sessionId: turn.sessionId, turn: turn.turn, turnId: turn.id } as const
    const claimed = !this.stopped && this.share().takes(JUST_ENDED)
    saveTurn(desk, turn)
    const { id } = await leaveRequest(desk, { ...ask, ...(unattended && { unattended }) }, { claimed })
    this.withoutRoute.clear()
    if (claimed) this.own.set(id, secrets)
    else this.share().passOn?.([{ id, ...JUST_ENDED }])
  }

  /** Once the requests are done, sees whether the skills of this session call for an evolution. */
  lookForEvolutions(user: SkillUser): void {
    if (this.share().takes(JUST_ENDED)) this.skillUsers.set(user.sessionId, user)
  }

  wake(): void {
    const { intake } = this
    this.work = this.work.then(() => intake).then(() => this.runtime.guardAsync('drafting', () => this.drain()))
  }

  /** Stops the call for a request that the person has cancelled, or Purge has erased. */
  dropCancelled(): void {
    if (this.serving !== undefined && !this.isOnDisk(this.serving)) this.current.abort()
  }

  /** Resolves once nothing is left that this process would do, now or after a pause. */
  async whenIdle(): Promise<void> {
    for (let work; work !== this.work;) {
      await (work = this.work)
      await this.pause?.over
    }
  }

  /** Starts nothing more. The draft under way gets `graceMs`, and what is unfinished is left to the next process. */
  async stop(graceMs: number): Promise<void> {
    const wasStopped = this.stopped
    this.stopped = true
    this.pause?.end()
    await within(wasStopped ? 0 : graceMs, this.work)
    this.current.abort()
    await this.intake
    this.runtime.guard('handing drafts on', () => this.handOn())
  }

  private async drain(): Promise<void> {
    const { runtime } = this
    this.pause?.end()
    while (!this.stopped && runtime.isOn('drafting')) {
      const request = this.claimNext()
      const [user] = this.skillUsers.values()
      if (request) await this.serve(request)
      else if (user) await this.suggest(user)
      else return
    }
  }

  /** What the person asked for comes first. A request with our own process id was left by us, or by a dead process that had it. */
  private claimNext(): DraftingRequest | undefined {
    const { desk, options } = this.runtime
    const share = this.share()
    const { profile } = launchOptions()
    const waiting = listRequests(desk)
      .flatMap(({ ask, ...request }) => (isDraftingAsk(ask) ? { ...request, ask } : []))
      .filter(({ id, claimedBy = process.pid }) => claimedBy === process.pid && !this.withoutRoute.has(id))
      .map((request) => {
        const { id, ask, lackedBy = [] } = request
        const isAsked = unaskedTurnOf(ask) === undefined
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
    const turnId = unaskedTurnOf(ask)
    if (turnId !== undefined) await releaseSavedTurn(desk, turnId)
    removeRequest(desk, id)
    if (this.isOnDisk(id)) throw new Error(`The request ${id} could not be removed.`)
    this.done.delete(id)
  }

  private isOnDisk(id: string): boolean {
    return listRequests(this.runtime.desk).some((request) => request.id === id)
  }

  private async suggest({ sessionId, cwd, route }: SkillUser): Promise<void> {
    const { desk, options } = this.runtime
    this.skillUsers.delete(sessionId)
    if (!options.enabled) return
    const job = this.newJob('unattended')
    const result = await draftSuggested(await drafterFor(job, route), rootsOfSession(desk, options, sessionId, cwd)).catch(
      failedWith,
    )
    if (!job.signal.aborted) logResult(job, result)
  }

  private newJob(payer: JobContext['payer'], secrets: string[] = []): JobContext {
    const current = (this.current = new AbortController())
    // While DSH shuts down its model routes are already gone, so a call that would begin now is left to the next process.
    const beforeCall = (): void => {
      if (this.stopped) current.abort()
      current.signal.throwIfAborted()
    }
    return { ctx: this.ctx, runtime: this.runtime, signal: current.signal, beforeCall, payer, place: {}, secrets }
  }

  private handOn(): void {
    const { desk } = this.runtime
    for (const { id, ask, claimedBy } of listRequests(desk)) {
      if (claimedBy !== process.pid || !isDraftingAsk(ask) || this.done.has(id)) continue
      releaseRequest(desk, id)
      this.runtime.log({ outcome: 'draft-postponed', ...(ask.type === 'draft' && { sessionId: ask.sessionId, turn: ask.turn }) })
    }
  }
}

/** A time further off than any pause was set by a clock that was wrong. */
function dueIn({ notBefore }: DraftingRequest): number {
  const ms = notBefore === undefined ? 0 : Date.parse(notBefore) - Date.now()
  return ms > 0 && ms <= LONGEST_PAUSE_MS ? ms : 0
}
