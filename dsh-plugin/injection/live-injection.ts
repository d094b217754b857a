import { isDeepStrictEqual } from 'node:util'
import {
  type Injection,
  InjectionResolver,
  type Published,
  publishInjection,
  toPublished,
} from '../../core/features/offering/index.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { folderOf } from '../dsh-versions/index.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { Registry } from './registry.ts'

/** Resolves the selection for DSH's agents, and publishes the result for the editor. */
export class LiveInjection {
  private readonly ctx: Context
  private readonly runtime: Runtime
  private readonly resolver: InjectionResolver
  private readonly registry: Registry
  private readonly last = new WeakMap<Agent, Injection>()
  private published: Published | undefined

  constructor(ctx: Context, runtime: Runtime) {
    this.ctx = ctx
    this.runtime = runtime
    this.resolver = new InjectionResolver(runtime.desk)
    this.registry = new Registry(ctx)
    // The editor's Retry also triggers this listener, by writing the same selection again.
    runtime.onStateChange(ctx, 'selection.json', () => {
      this.resolver.retry()
      this.registry.forget()
      return this.resolve(ctx.get('agents')?.list().at(-1))
    })
  }

  /** If the selection cannot be read, the agent keeps its previous injection. */
  async forAgent(agent: Agent, signal?: AbortSignal): Promise<Injection | undefined> {
    const injection = await this.runtime.guardAsync('reading the selection', () => this.resolve(agent, signal))
    if (injection) this.last.set(agent, injection)
    return this.last.get(agent)
  }

  private async resolve(agent: Agent | undefined, signal?: AbortSignal): Promise<Injection> {
    const cwd = agent && folderOf(this.ctx, agent.session)
    const injection = await this.resolver.resolve({
      cwds: cwd ? [cwd] : [],
      askRegistry: (name) => this.registry.ask(name, agent, signal),
    })
    const status = toPublished(injection)
    if (!isDeepStrictEqual(status, this.published))
      this.runtime.guard('publishing the injection', () => publishInjection(this.runtime.desk, status))
    this.published = status
    return injection
  }
}
