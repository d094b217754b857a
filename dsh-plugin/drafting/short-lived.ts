import { once } from 'node:events'
import { listRequests, type Request } from '../../core/library/activity/requests.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import type { ShortLived } from '../dsh-versions/index.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { within } from '../runtime/within.ts'
import { startBackground } from './background.ts'
import type { DraftQueue, Share, Waiting } from './queue.ts'

/** A headless run waits this long for a busy model. It leaves longer pauses to the background DSH. */
const LONGEST_OWN_PAUSE_MS = 10_000
/** The share of `headlessWaitMs` that is reserved for DSH's own exit. */
const EXIT_MARGIN = 0.03
const LONGEST_START_MS = 8000
const QUICK_DRAFT_MS = 1500

/**
 * The `Share` of a DSH that exits after its task. A headless DSH drafts from its own turn and waits for the result. A DSH run by
 * an SDK drafts nothing, as the client kills it seconds after the last prompt. The background DSH does the rest.
 */
export class ShortLivedShare implements Share {
  private readonly runtime: Runtime
  private readonly kind: ShortLived
  private readonly passedOn = new Set<string>()
  private handOver: Promise<unknown> = Promise.resolve()
  private heldMs = 0
  private onRequestsChange = (): void => {}

  constructor(runtime: Runtime, kind: ShortLived) {
    this.runtime = runtime
    this.kind = kind
  }

  takes({ isOwn, dueInMs }: Omit<Waiting, 'id'>): boolean {
    return this.kind === 'headless' && this.runtime.options.headlessWaitMs > 0 && isOwn && dueInMs <= LONGEST_OWN_PAUSE_MS
  }

  passOn(requests: Waiting[]): void {
    const { runtime, passedOn } = this
    const fresh = requests.filter(({ id }) => !passedOn.has(id))
    for (const { id } of fresh) passedOn.add(id)
    const onError = (error: Error): void => runtime.report('starting a DSH in the background', error)
    const hasStarted = fresh.length > 0 && startBackground(runtime.desk, this.kind, onError)
    if (hasStarted && fresh.some(({ dueInMs }) => dueInMs === 0))
      this.handOver = runtime.guardAsync('handing over', () => this.followHandOver())
    this.onRequestsChange()
  }

  /** Headless DSH exits when its agent is idle, so the wait runs as maintenance. A new message or a signal ends the wait. */
  holdExit(ctx: Context, agent: Agent, queue: DraftQueue): Promise<void> {
    return agent.runMaintenance(async (signal) => {
      const start = performance.now()
      const leftMs = (): number =>
        this.runtime.options.headlessWaitMs * (1 - EXIT_MARGIN) - this.heldMs - (performance.now() - start)
      const { promise: message, resolve } = Promise.withResolvers<void>()
      const stopListening = ctx.on('agent/inbox/inserted', (inserted) => inserted.agent === agent && resolve())
      const interrupted = Promise.race([message, once(signal, 'abort')])
      const isInTime = await within(leftMs(), Promise.race([queue.whenIdle(), interrupted]))
      if (isInTime) await within(leftMs(), Promise.race([this.handOver, interrupted]))
      else await queue.stop(0)
      stopListening()
      this.heldMs += performance.now() - start
    })
  }

  /**
   * Waits until the background DSH is working. It needs this run's patch files to start, and a script may delete them when this
   * process exits. Then waits briefly, so that quick requests finish too.
   */
  private async followHandOver(): Promise<void> {
    const open = (): Request[] => listRequests(this.runtime.desk).filter(({ id }) => this.passedOn.has(id))
    const until = (condition: () => boolean): Promise<void> =>
      new Promise((resolve) => (this.onRequestsChange = () => void (condition() && resolve()))())
    await within(
      LONGEST_START_MS,
      until(() => open().length === 0 || open().some(({ claimedBy }) => claimedBy !== undefined)),
      { ref: false },
    )
    await within(
      QUICK_DRAFT_MS,
      until(() => open().length === 0),
      { ref: false },
    )
    this.onRequestsChange = () => {}
  }
}
