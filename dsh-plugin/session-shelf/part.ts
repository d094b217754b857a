import type { Agent } from '../dsh-versions/dsh-types.ts'
import type { PluginPart } from '../runtime/runtime.ts'
import { shelfIdsOf } from '../runtime/subagents.ts'
import { keepSessionInfo } from './session-info.ts'
import { Shelf } from './shelf.ts'

/** Gives each agent the skills kept for its session. */
export const sessionShelf: PluginPart = {
  name: 'session shelf',
  needs: ['agents', 'skills'],
  mount(ctx, runtime) {
    const shelves = new Map<Agent, Shelf>()
    const sync = (agent: Agent): void =>
      runtime.guard('reading a session shelf', () => {
        const shelf = shelves.get(agent) ?? new Shelf(runtime.desk, agent, shelfIdsOf(ctx, agent))
        shelves.set(agent, shelf)
        shelf.sync()
      })
    const syncAll = (): void => ctx.agents.list().forEach(sync)

    syncAll()
    keepSessionInfo(ctx, runtime)
    runtime.onStateChange(ctx, 'sessions', syncAll)
    ctx.on('agent/created', ({ agent }) => sync(agent))
    ctx.on('agent/disposed', ({ agent }) => void shelves.delete(agent))
    // Sync before each request, because the watcher may not have reported a newly kept skill yet.
    ctx.on('agent/inbox/claimed', ({ agent }) => sync(agent))
    ctx.on(
      'agent/pre-step',
      ({ agent }, next) => {
        sync(agent)
        return next()
      },
      { prepend: true },
    )
    ctx.effect(() => () => shelves.forEach((shelf) => runtime.guard('withdrawing a session shelf', () => shelf.withdraw())))
  },
}
