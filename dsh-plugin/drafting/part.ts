import { existsSync } from 'node:fs'
import { expireSavedTurns } from '../../core/features/learning/index.ts'
import { copyFolder } from '../../core/features/setup/index.ts'
import type { Context } from '../dsh-versions/dsh-types.ts'
import { exitDsh, isHeadless, shortLivedKind } from '../dsh-versions/index.ts'
import { launchOptions } from '../dsh-versions/launch.ts'
import { trackProvidersWithoutUsage } from '../runtime/model-call.ts'
import type { PluginPart, Runtime } from '../runtime/runtime.ts'
import { isSubagent } from '../runtime/subagents.ts'
import { BACKGROUND_WORK_MS, startBackground, withdrawBackground } from './background.ts'
import { Intake } from './intake.ts'
import { DraftQueue, type Share } from './queue.ts'
import { ShortLivedShare } from './short-lived.ts'

const EXPIRY_INTERVAL_MS = 6 * 60 * 60_000
const EVERYTHING: Share = { takes: () => true }

export const drafting: PluginPart = {
  name: 'drafting',
  needs: ['llm'],
  mount(ctx, runtime) {
    let shortLived: ShortLivedShare | undefined
    // The kind of DSH may be known only after this part is mounted.
    const share = (): ShortLivedShare | undefined => {
      const kind = shortLived ? undefined : shortLivedKind(ctx)
      return (shortLived ??= kind && new ShortLivedShare(runtime, kind))
    }
    const queue = new DraftQueue(ctx, runtime, () => share() ?? EVERYTHING)
    const intake = new Intake(ctx, runtime, queue)
    serveRequests(ctx, runtime, queue)
    trackProvidersWithoutUsage(ctx)
    ctx.on('agent/status', ({ agent, status }) => {
      if (status !== 'idle' || !isHeadless(ctx) || isSubagent(agent.session.header) || intake.mayGoOn(agent.session)) return
      void runtime.guardAsync('waiting for a draft', () => share()?.holdExit(ctx, agent, queue))
    })
    ctx.effect(() => async () => {
      const isLongLived = share() === undefined
      intake.leaveAll()
      await queue.stop(runtime.options.shutdownGraceMs)
      if (isLongLived) await runtime.guardAsync('handing short turns on', () => handOnShortTurns(runtime, queue))
    })

    ctx.effect(() => {
      const expire = (): void => void runtime.guardAsync('erasing old turns', () => expireSavedTurns(runtime.desk))
      const timer = setInterval(expire, EXPIRY_INTERVAL_MS).unref()
      expire()
      return () => clearInterval(timer)
    })
  },
}

/** The only part that runs in a background DSH. */
export const draftingInBackground: PluginPart = {
  name: 'drafting in the background',
  needs: ['llm'],
  mount(ctx, runtime) {
    const takes: Share['takes'] = ({ lacksRoute, dueInMs }) => !lacksRoute && performance.now() + dueInMs < BACKGROUND_WORK_MS
    const queue = new DraftQueue(ctx, runtime, () => ({ takes }))
    const drain = (): Promise<void> => {
      queue.wake()
      return queue.whenIdle()
    }
    serveRequests(ctx, runtime, queue)
    ctx.effect(() => () => queue.stop(runtime.options.shutdownGraceMs))
    void runtime
      .guardAsync('drafting in the background', async () => {
        await drain()
        withdrawBackground(runtime.desk)
        await drain()
      })
      .then(() => exitDsh(ctx))
  },
}

/** DSH's models are gone once it begins to exit, so a background DSH judges the short turns that were still waiting. */
async function handOnShortTurns(runtime: Runtime, queue: DraftQueue): Promise<void> {
  // A plugin that is installed in this profile alone would not run in a headless DSH.
  const runsInHeadless = launchOptions().patches.length > 0 || existsSync(copyFolder(runtime.desk))
  if ((await queue.endQuietTime()) && runsInHeadless)
    startBackground(runtime.desk, undefined, (error) => runtime.report('starting a DSH in the background', error))
}

function serveRequests(ctx: Context, runtime: Runtime, queue: DraftQueue): void {
  runtime.onStateChange(ctx, 'requests', () => {
    queue.dropCancelled()
    queue.wake()
  })
  runtime.onStateChange(ctx, 'options.json', () => queue.wake())
}
