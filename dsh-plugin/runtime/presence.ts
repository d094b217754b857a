import { isDeepStrictEqual } from 'node:util'
import { VERSION } from '../../core/base/version.ts'
import { type PluginStatus, publishPluginStatus } from '../../core/library/activity/plugin-status.ts'
import { hasPublished, withdrawStatuses } from '../../core/store/running.ts'
import type { Context } from '../dsh-versions/dsh-types.ts'
import { dshVersion, EVENTS_OF_A_TURN, isHeadless, LOGGED_IN_A_TURN, missingServices } from '../dsh-versions/index.ts'
import { dshCommand, launchOptions } from '../dsh-versions/launch.ts'
import type { PluginPart, Runtime } from './runtime.ts'

/** Publishes for the editor that this DSH is running, with its live sessions, invalid options and missing APIs. */
export const presence: PluginPart = {
  name: 'presence',
  needs: [],
  mount(ctx, runtime) {
    const startedAt = new Date().toISOString()
    const live = new Set<string>(
      ctx
        .get('agents')
        ?.list()
        .map(({ id }) => id),
    )
    const missingApis = new Set<string>()
    const host = runtime.guard('reading DSH’s version', () => dshVersion(ctx))
    let published: PluginStatus | undefined
    const publish = (): void =>
      runtime.guard('publishing status', () => {
        const { optionProblems } = runtime
        const status: PluginStatus = {
          version: VERSION,
          dshVersion: host,
          missingApis: [...missingApis],
          profile: isHeadless(ctx) ? 'headless' : 'interactive',
          profileName: launchOptions().profile,
          command: dshCommand(),
          startedAt,
          liveSessions: [...live],
          optionProblems,
        }
        if (isDeepStrictEqual(status, published) && hasPublished(runtime.desk, 'plugin')) return
        if (!isDeepStrictEqual(optionProblems, published?.optionProblems)) {
          for (const { message } of optionProblems) runtime.log({ outcome: 'bad-option', detail: message })
        }
        published = status
        publishPluginStatus(runtime.desk, status)
      })
    publish()
    watchHostApi(ctx, runtime, (missing) => {
      const added = missing.filter((name) => !missingApis.has(name))
      if (added.length > 0) runtime.log({ outcome: 'host-api-missing', detail: added.join(', ') })
      for (const name of added) missingApis.add(name)
      publish()
    })
    runtime.onStateChange(ctx, 'options.json', publish)
    ctx.on('agent/created', ({ agent }) => {
      live.add(agent.id)
      publish()
    })
    // Publish again on each turn, because the state folder may have been deleted.
    ctx.on('agent/status', ({ status }) => {
      if (status === 'running') publish()
    })
    ctx.on('agent/disposed', ({ agent }) => {
      live.delete(agent.id)
      publish()
    })
    ctx.effect(() => () => runtime.guard('withdrawing status', () => withdrawStatuses(runtime.desk)))
  },
}

/** Calls `onMissing` with the services that DSH lacks after start-up, and the events missing from its first answered turn. */
function watchHostApi(ctx: Context, runtime: Runtime, onMissing: (names: string[]) => void): void {
  let isActive = true
  ctx.effect(() => () => void (isActive = false))
  void runtime.guardAsync('checking DSH’s services', async () => {
    await ctx.get('loader')?.await()
    if (isActive) onMissing(missingServices(ctx))
  })

  const seen = new Set<string>()
  /** The agents whose turn began after the plugin started. */
  const followed = new WeakSet<object>()
  const listen = ctx.on.bind(ctx) as (name: string, listener: (...args: unknown[]) => unknown, prepend: true) => () => void
  const stops = [
    ...EVENTS_OF_A_TURN.map((name) =>
      listen(
        name,
        (...args) => {
          const next = args.at(-1)
          seen.add(name)
          return typeof next === 'function' ? (next as () => unknown)() : undefined
        },
        true,
      ),
    ),
    ctx.on('session/event', (_session, { type }) => void seen.add(type)),
    ctx.on('agent/status', ({ agent, status }) => {
      if (status === 'running') return void followed.add(agent)
      // Check only a turn that was answered without error. DSH 0.1 logs no end for a turn cancelled during a request.
      if (!followed.has(agent) || seen.has('agent/error')) return void seen.delete('agent/error')
      if (!seen.has('assistant/message') && seen.has('turn/start')) return
      onMissing([...EVENTS_OF_A_TURN, ...LOGGED_IN_A_TURN].filter((name) => !seen.has(name)))
      for (const stop of stops) stop()
    }),
    ctx.on('agent/error', () => void seen.add('agent/error')),
  ]
}
