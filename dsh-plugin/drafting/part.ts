import { once } from 'node:events'
import { expireSavedTurns } from '../../core/drafting/saved-turns.ts'
import type { Context } from '../runtime/dsh-types.ts'
import { isHeadless } from '../runtime/presence.ts'
import type { PluginPart, Runtime } from '../runtime/runtime.ts'
import { isSubagent } from '../runtime/turns.ts'
import { takeInTurns } from './intake.ts'
import { DraftQueue } from './queue.ts'

const EXPIRY_INTERVAL_MS = 6 * 60 * 60_000
/** What DSH needs to exit comes out of the wait too. */
const EXIT_MARGIN = 0.03

export const drafting: PluginPart = {
  name: 'drafting',
  needs: ['llm'],
  mount(ctx, runtime) {
    const queue = new DraftQueue(ctx, runtime)
    takeInTurns(ctx, runtime, queue)
    runtime.onStateChange(ctx, 'requests', () => {
      queue.dropCancelled()
      queue.wake()
    })
    runtime.onStateChange(ctx, 'options.json', () => queue.wake())
    holdHeadlessExit(ctx, runtime, queue)
    ctx.effect(() => () => queue.close(runtime.options.shutdownGraceMs))

    ctx.effect(() => {
      const expire = (): void => runtime.guard('erasing old turns', () => expireSavedTurns(runtime.desk))
      const timer = setInterval(expire, EXPIRY_INTERVAL_MS).unref()
      expire()
      return () => clearInterval(timer)
    })
  },
}

/** Headless DSH exits once its agent is idle, and maintenance is not idle. In web the same would delay the next prompt. */
function holdHeadlessExit(ctx: Context, runtime: Runtime, queue: DraftQueue): void {
  let heldMs = 0
  ctx.on('agent/status', ({ agent, status }) => {
    if (status !== 'idle' || !isHeadless(ctx) || isSubagent(agent.session.header)) return
    void runtime.guardAsync('waiting for a draft', () =>
      agent.runMaintenance(async (signal) => {
        const start = performance.now()
        const waitMs = Math.max(0, runtime.options.headlessWaitMs * (1 - EXIT_MARGIN) - heldMs)
        // A signal to DSH ends this wait, and the draft then has `shutdownGraceMs`.
        await Promise.race([queue.finishWithin(waitMs), once(signal, 'abort')])
        heldMs += performance.now() - start
      }),
    )
  })
}
