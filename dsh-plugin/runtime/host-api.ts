import { EVENTS_OF_A_TURN, LOGGED_IN_A_TURN, missingServices } from '../dsh-versions/index.ts'
import type { Context } from './dsh-types.ts'
import type { Runtime } from './runtime.ts'

/** Calls `onMissing` with the services that DSH lacks once it has started, and with the events that its first answered turn lacked. */
export function watchHostApi(ctx: Context, runtime: Runtime, onMissing: (names: string[]) => void): void {
  let isActive = true
  ctx.effect(() => () => void (isActive = false))
  void runtime.guardAsync('checking DSH’s services', async () => {
    await ctx.get('loader')?.await()
    if (isActive) onMissing(missingServices(ctx))
  })

  const seen = new Set<string>()
  /** The agents whose turn began after we did. */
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
      // DSH 0.1 logs no end for a turn that is cancelled during a request, so only one that was answered and not cut short is judged.
      if (!followed.has(agent) || seen.has('agent/error')) return void seen.delete('agent/error')
      if (!seen.has('assistant/message') && seen.has('turn/start')) return
      onMissing([...EVENTS_OF_A_TURN, ...LOGGED_IN_A_TURN].filter((name) => !seen.has(name)))
      for (const stop of stops) stop()
    }),
    ctx.on('agent/error', () => void seen.add('agent/error')),
  ]
}
