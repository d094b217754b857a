import { once } from 'node:events'
import { listRequests } from '../../core/activity/requests.ts'
import type { ShortLived } from '../dsh-versions/index.ts'
import type { Agent, Context } from '../runtime/dsh-types.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { startBackground } from './background.ts'
import { type DraftQueue, type Share, within } from './queue.ts'

/** A headless run sits out a pause of this length for a busy model, and leaves a longer one to the background. */
const LONGEST_OWN_PAUSE_MS = 10_000
/** What DSH needs to exit comes out of the wait too. */
const EXIT_MARGIN = 0.03

/**
 * The share of a DSH that exits after its task. A headless one drafts from its own turn, and waits for that. One that an SDK runs
 * drafts nothing itself, since the client kills it within seconds of its last prompt. All else goes to the background.
 */
export class ShortLivedShare implements Share {
  private readonly runtime: Runtime
  private readonly kind: ShortLived
  private readonly passedOn = new Set<string>()
  private firstPassedOnAt = 0
  private heldMs = 0
  private onPassedOnDone = (): void => {}

  constructor(runtime: Runtime, kind: ShortLived) {
    this.runtime = runtime
    this.kind = kind
  }

  takes({ isOwn, dueInMs }: { isOwn: boolean; dueInMs: number }): boolean {
    return this.kind === 'headless' && this.runtime.options.headlessWaitMs > 0 && isOwn && dueInMs <= LONGEST_OWN_PAUSE_MS
  }

  passOn(ids: string[]): void {
    const { runtime, passedOn } = this
    if (this.isPassedOnDone()) this.onPassedOnDone()
    if (ids.every((id) => passedOn.has(id))) return
    for (const id of ids) passedOn.add(id)
    this.firstPassedOnAt ||= performance.now()
    startBackground(runtime.desk, this.kind, (error) => runtime.report('starting a DSH in the background', error))
  }

  /** Headless DSH exits once its agent is idle, and maintenance is not idle. A new message or a signal ends the wait. */
  holdExit(ctx: Context, agent: Agent, queue: DraftQueue): Promise<void> {
    return agent.runMaintenance(async (signal) => {
      const start = performance.now()
      const leftMs = (): number =>
        this.runtime.options.headlessWaitMs * (1 - EXIT_MARGIN) - this.heldMs - (performance.now() - start)
      const { promise: message, resolve } = Promise.withResolvers<void>()
      const stopListening = ctx.on('agent/inbox/inserted', (inserted) => inserted.agent === agent && resolve())
      const interrupted = Promise.race([message, once(signal, 'abort')])
      const isInTime = await within(leftMs(), Promise.race([queue.whenIdle(), interrupted]))
      if (isInTime) await within(Math.min(leftMs(), this.graceLeftMs()), Promise.race([this.whenPassedOnDone(), interrupted]))
      else await queue.stop(0)
      stopListening()
      this.heldMs += performance.now() - start
    })
  }

  /** A quick model's candidate is there when the run ends. A slow one's is not waited for. */
  private graceLeftMs(): number {
    return this.firstPassedOnAt + this.runtime.options.shutdownGraceMs - performance.now()
  }

  private whenPassedOnDone(): Promise<void> {
    return new Promise((resolve) => (this.isPassedOnDone() ? resolve() : (this.onPassedOnDone = resolve)))
  }

  private isPassedOnDone(): boolean {
    return this.passedOn.size === 0 || !listRequests(this.runtime.desk).some(({ id }) => this.passedOn.has(id))
  }
}
