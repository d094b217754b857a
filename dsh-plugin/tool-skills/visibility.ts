import { AsyncLocalStorage } from 'node:async_hooks'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { withParents } from '../runtime/subagents.ts'

/** Who may see the tools that one skill's code registers. */
export interface Audience {
  sessions: Set<string>
  /** The tool names that appear literally in the skill's source. */
  declared: string[]
}

/** A dynamic package's tools are process-wide. This class hides each from agents outside its audience as it is registered. */
export class Visibility {
  private readonly ctx: Context
  private readonly audiences = new Set<Audience>()
  private readonly starting = new AsyncLocalStorage<Audience>()
  private readonly owners = new Map<string, Audience>()
  private readonly restrictions = new Map<Agent, { denied: string; lift(): void }>()
  /** The process-wide tools at the last check. Undefined until some skill's code has started. */
  private known: Set<string> | undefined

  constructor(ctx: Context, runtime: Runtime) {
    this.ctx = ctx
    ctx.on('tools/change', () => runtime.guard('hiding tools', () => this.noticeTools()))
    ctx.on('agent/created', ({ agent }) => runtime.guard('hiding tools', () => this.restrict(agent)))
    ctx.on('agent/disposed', ({ agent }) => void this.restrictions.delete(agent))
    ctx.effect(() => () => this.restrictions.forEach((restriction) => restriction.lift()))
  }

  /** Tools that `start` registers, then or later from its timers and promises, belong to `audience`. */
  during<T>(audience: Audience, start: () => T): T {
    this.known ??= this.processWideTools()
    this.audiences.add(audience)
    return this.starting.run(audience, start)
  }

  forget(audience: Audience): void {
    this.audiences.delete(audience)
  }

  /** The definitions of the skills' tools that the agent sees. A new version of a tool is another object. */
  seenBy(agent: Agent): unknown[] {
    return [...this.owners].filter(([, audience]) => this.admits(audience, agent)).map(([name]) => this.ctx.tools.get(name))
  }

  /** Call after an audience has changed. */
  refresh(): void {
    for (const agent of this.ctx.agents.list()) this.restrict(agent)
  }

  private processWideTools(): Set<string> {
    return new Set(this.ctx.tools.schemas().map(({ name }) => name))
  }

  private noticeTools(): void {
    if (!this.known) return
    const [before, now] = [this.known, this.processWideTools()]
    this.known = now
    const added = [...now].filter((name) => !before.has(name))
    const removed = [...before].filter((name) => !now.has(name))
    for (const name of removed) this.owners.delete(name)
    for (const name of added) {
      // DSH Web starts a skill that has browser code outside `during`, so its tools are matched by name.
      const owner = this.starting.getStore() ?? [...this.audiences].find(({ declared }) => declared.includes(name))
      if (owner) this.owners.set(name, owner)
    }
    if (added.length + removed.length > 0) this.refresh()
  }

  /** A subagent sees the tools of its parent's session. */
  private admits({ sessions }: Audience, agent: Agent): boolean {
    return withParents(this.ctx, agent).some(({ id }) => sessions.has(id))
  }

  private restrict(agent: Agent): void {
    const deny = [...this.owners].filter(([, audience]) => !this.admits(audience, agent)).map(([name]) => name)
    const current = this.restrictions.get(agent)
    if (deny.join() === (current?.denied ?? '')) return
    if (deny.length > 0) this.restrictions.set(agent, { denied: deny.join(), lift: agent.ctx.tools.restrict({ deny }) })
    else this.restrictions.delete(agent)
    current?.lift()
  }
}
