import { isDeepStrictEqual } from 'node:util'
import { type PluginStatus, publishPluginStatus } from '../../core/activity/plugin-status.ts'
import { hasPublished, withdrawStatuses } from '../../core/activity/running.ts'
import { VERSION } from '../../core/version.ts'
import { dshVersion, isHeadless } from '../dsh-versions/index.ts'
import { watchHostApi } from './host-api.ts'
import type { PluginPart } from './runtime.ts'

/** Tells the editor that this DSH runs, which sessions are live in it, which options are wrong, and what it lacks. */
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
      const news = missing.filter((name) => !missingApis.has(name))
      if (news.length > 0) runtime.log({ outcome: 'host-api-missing', detail: news.join(', ') })
      for (const name of news) missingApis.add(name)
      publish()
    })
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
