import {
  claimRequest,
  leaveRequest,
  listRequests,
  releaseRequest,
  removeRequest,
  type Request,
} from '../../core/activity/requests.ts'
import type { DraftResult } from '../../core/drafting/drafter.ts'
import { releaseSavedTurn, type SavedTurn, saveTurn } from '../../core/drafting/saved-turns.ts'
import { draftSuggested } from '../../core/drafting/suggested.ts'
import { rootsOfSession } from '../../core/drafting/surroundings.ts'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { maskSecrets } from '../../core/secrets/mask.ts'
import type { Context } from '../runtime/dsh-types.ts'
import type { Route } from '../runtime/dsh-versions.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { type DraftingAsk, isDraftingAsk, runRequest, unaskedTurnOf } from './jobs.ts'
import { drafterFor, type JobContext, knownSecrets } from './model.ts'

interface SkillUser {
  sessionId: string
  cwd: string | undefined
  route: Route | undefined
}

/**
 * Works through the request files, one at a time, so that each draft sees the candidates of those before it.
 * A request stays on disk until its outcome is known, so whatever ends this process, another can finish it.
 */
export class DraftQueue {
  private readonly ctx: Context
  private readonly runtime: Runtime
  private readonly skillUsers = new Map<string, SkillUser>()
  /** By saved turn. They are never written, so a draft that another process finishes does without. */
  private readonly turnSecrets = new Map<string, string[]>()
  /** Requests that have their outcome but are still on disk, as a read-only one leaves them. They are not paid for again. */
  private readonly done = new Set<string>()
  private intake: Promise<unknown> = Promise.resolve()
  private work: Promise<unknown>
  private current = new AbortController()
  private serving: string | undefined
  private paused = false
  private closed = false

  constructor(ctx: Context, runtime: Runtime) {
    this.ctx = ctx
    this.runtime = runtime
    // DSH mounts its model adapters beside us, in no fixed order.
    this.work = runtime.guardAsync('waiting for DSH to start', () => ctx.get('loader')?.await())
  }

  /** Runs `takeIn` after those before it and without waiting for any draft, then works on what it queued. */
  admit(takeIn: () => Promise<void>): void {
    this.paused = this.closed
    this.intake = this.intake.then(() => this.runtime.guardAsync('saving a turn', takeIn))
    this.wake()
  }

  /** Queues the draft of a turn that is masked already. */
  async add(turn: SavedTurn, secrets: string[]): Promise<void> {
    const { desk } = this.runtime
    this.turnSecrets.set(turn.id, secrets)
    saveTurn(desk, turn)
    await leaveRequest(desk, { type: 'draft', sessionId: turn.sessionId, turn: turn.turn, turnId: turn.id }, { claimed: true })
  }

  /** Once the requests are done, sees whether the skills of this session call for an evolution. */
  lookForEvolutions(user: SkillUser): void {
    this.skillUsers.set(user.sessionId, user)
  }

  wake(): void {
    const { intake } = this
    this.work = this.work.then(() => intake).then(() => this.runtime.guardAsync('drafting', () => this.drain()))
  }

  /** Stops the call for a request that the person has cancelled, or Purge has erased. */
  dropCancelled(): void {
    if (this.serving !== undefined && !this.isOnDisk(this.serving)) this.current.abort()
  }

  /** Works for at most `ms`, then leaves what is unfinished to the next process. Only a new turn starts it again. */
  async finishWithin(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined
    await Promise.race([this.work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))])
    clearTimeout(timer)
    this.paused = true
    this.current.abort()
    await this.intake
    this.runtime.guard('handing drafts on', () => this.handOn())
  }

  /** Starts nothing more. The draft under way gets `graceMs`. */
  close(graceMs: number): Promise<void> {
    const wasWorking = !this.paused
    this.closed = this.paused = true
    return this.finishWithin(wasWorking ? graceMs : 0)
  }

  private async drain(): Promise<void> {
    const { runtime } = this
    while (!this.paused && runtime.isOn('drafting')) {
      const request = this.claimNext()
      const [user] = this.skillUsers.values()
      if (request) await this.serve(request.id, request.ask)
      else if (user) await this.suggest(user)
      else return
    }
  }

  /** What the person asked for comes first. A request with our own process id was left by us, or by a dead process that had it. */
  private claimNext(): (Request & { ask: DraftingAsk }) | undefined {
    const { desk, options } = this.runtime
    const requests = listRequests(desk).flatMap(({ ask, ...request }) => (isDraftingAsk(ask) ? { ...request, ask } : []))
    const isAsked = ({ ask }: Request): boolean => unaskedTurnOf(ask) === undefined
    return [...requests.filter(isAsked), ...requests.filter((request) => options.enabled && !isAsked(request))].find(
      ({ id, claimedBy }) => claimedBy === process.pid || (claimedBy === undefined && claimRequest(desk, id)),
    )
  }

  private async serve(id: string, ask: DraftingAsk): Promise<void> {
    const { desk } = this.runtime
    const turnId = unaskedTurnOf(ask)
    this.serving = id
    const secrets = this.turnSecrets.get(turnId ?? '')
    const requestId = turnId === undefined ? id : undefined
    const isDone = this.done.has(id) || (await this.run((job) => runRequest(job, ask), requestId, secrets))
    this.serving = undefined
    if (!isDone && this.isOnDisk(id)) return
    this.done.add(id)
    if (turnId !== undefined) {
      this.turnSecrets.delete(turnId)
      releaseSavedTurn(desk, turnId)
    }
    removeRequest(desk, id)
    this.done.delete(id)
  }

  private isOnDisk(id: string): boolean {
    return listRequests(this.runtime.desk).some((request) => request.id === id)
  }

  private async suggest({ sessionId, cwd, route }: SkillUser): Promise<void> {
    const { desk, options } = this.runtime
    this.skillUsers.delete(sessionId)
    if (options.enabled)
      await this.run((job) => draftSuggested(drafterFor(job, route), rootsOfSession(desk, options, sessionId, cwd)))
  }

  /** Logs the job's outcome, and answers whether it has one. */
  private async run(
    work: (job: JobContext) => Promise<DraftResult | undefined>,
    requestId?: string,
    secrets: string[] = [],
  ): Promise<boolean> {
    const { ctx, runtime } = this
    this.current = new AbortController()
    const job = { ctx, runtime, signal: this.current.signal, place: {}, secrets }
    let result: DraftResult | undefined
    try {
      result = await work(job)
    } catch (error) {
      // While DSH shuts down, its model routes are already gone.
      if (job.signal.aborted || this.closed) return false
      result = { outcome: error instanceof Refusal ? 'draft-refused' : 'draft-failed', detail: messageOf(error) }
    }
    const detail = result?.detail && maskSecrets(result.detail, [...knownSecrets(runtime.options), ...job.secrets])
    if (result) runtime.log({ ...job.place, ...result, requestId, detail })
    return true
  }

  private handOn(): void {
    const { desk } = this.runtime
    for (const { id, ask, claimedBy } of listRequests(desk)) {
      if (claimedBy !== process.pid || !isDraftingAsk(ask)) continue
      releaseRequest(desk, id)
      this.runtime.log({ outcome: 'draft-postponed', ...(ask.type === 'draft' && { sessionId: ask.sessionId, turn: ask.turn }) })
    }
  }
}
