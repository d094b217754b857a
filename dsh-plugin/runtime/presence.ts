import { isDeepStrictEqual } from 'node:util'
import { type PluginStatus, publishPluginStatus } from '../../core/activity/plugin-status.ts'
import { hasPublished, withdrawStatuses } from '../../core/activity/running.ts'
import { VERSION } from '../../core/version.ts'
import type { Context } from './dsh-types.ts'
import type { PluginPart } from './runtime.ts'

export function isHeadless(ctx: Context): boolean {
  return ctx.get('headlessStartup') !== undefined
}

/** Tells the editor that this DSH runs, which sessions are live in it, and which options are wrong. */
export const presence: PluginPart = {
  name: 'presence',
  needs: ['agents'],
  mount(ctx, runtime) {
    const startedAt = new Date().toISOString()
    const live = new Set<string>(ctx.agents.list().map(({ id }) => id))
    let published: PluginStatus | undefined
    const publish = (): void =>
      runtime.guard('publishing status', () => {
        const { optionProblems } = runtime
        const status: PluginStatus = {
          version: VERSION,
          profile: isHeadless(ctx) ? 'headless' : 'interactive',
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
    runtime.onStateChange(ctx, 'options.json', publish)
    ctx.on('agent/created', ({ agent }) => {
      live.add(agent.id)
      publish()
    })
    // The state folder may have been deleted meanwhile.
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
