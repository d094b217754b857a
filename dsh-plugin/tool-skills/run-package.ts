import { setTimeout as sleep } from 'node:timers/promises'
import type { SkillCode } from '../../core/library/skills/skill-code.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'

export type Runner = Context['dynamicCordisRunner']

const START_TIMEOUT_MS = 10_000

/** The runner reads only an owner's id. If the id belongs to no session, no agent can stop or change the shared code. */
export function ownerWithId(id: string): Agent {
  return { id } as Agent
}

const DESK = ownerWithId('skill-desk')

/** One version of a tool skill's code in DSH's runner. Each version is its own plugin, so it can be staged while another runs. */
export class Package {
  readonly code: SkillCode
  readonly pluginId: ReturnType<Runner['define']>['pluginId']
  private readonly packageId: ReturnType<Runner['define']>['packageId']
  private readonly runner: Runner
  private readonly owner: Agent

  /** Compiles the code and runs none of it. Throws on a syntax error. */
  constructor(runner: Runner, name: string, code: SkillCode, agent: Agent | undefined) {
    // DSH Web asks for permission to run browser code in the owner's conversation, so the owner must be a real agent.
    const owner = code.client ? agent : DESK
    if (!owner) throw new Error('It has browser code, so it starts only when a session loads the skill.')
    const { pluginId, packageId } = runner.define({
      sessionId: owner.id,
      plugin: { kind: 'new', idPrefix: 'skill' },
      name,
      purpose: `The approved code of the skill ${name}.`,
      code: { host: code.host.toString(), client: code.client?.toString() },
    })
    this.code = code
    this.pluginId = pluginId
    this.packageId = packageId
    this.runner = runner
    this.owner = owner
  }

  /** Whether DSH Web has yet to allow or load plugin.client.js. plugin.js also waits for that permission. */
  get isAwaited(): boolean {
    return (
      this.code.client !== undefined &&
      ['awaiting-approval', 'starting-host', 'client-pending'].includes(this.row?.latestRun?.status ?? '')
    )
  }

  get isRunning(): boolean {
    return this.row?.activeRun !== undefined
  }

  /** DSH's error for a start that failed in the browser. `undefined` if the user declined the start. */
  get error(): string | undefined {
    const run = this.row?.latestRun
    return run?.status === 'failed' ? run.error?.message : undefined
  }

  /** Throws, and leaves nothing defined, unless the code is running or waits for the browser. */
  async run(): Promise<void> {
    const running = this.runner.run(this.owner, this.pluginId, this.packageId, 'run')
    const timer = new AbortController()
    const result = await Promise.race([running, sleep(START_TIMEOUT_MS, undefined, { signal: timer.signal })]).finally(() =>
      timer.abort(),
    )
    if (result?.ok && result.waitingFor.length === 0) return
    if (!result) {
      // The runner cannot cancel a start, so remove the package when the start finishes.
      running.then(() => this.remove()).catch(() => undefined)
      throw new Error(`It did not start within ${START_TIMEOUT_MS / 1000} seconds.`)
    }
    await this.remove()
    throw new Error(result.ok ? `It needs a service that this DSH lacks: ${result.waitingFor.join(', ')}.` : result.message)
  }

  async remove(): Promise<void> {
    await this.runner.undefine(this.owner, this.pluginId)
  }

  private get row(): ReturnType<Runner['inventory']>[number] | undefined {
    return this.runner.inventory().find(({ pluginId }) => pluginId === this.pluginId)
  }
}

/**
 * Stops the agent's own running package of the same code, and returns that agent's id. The package may still run after its
 * candidate was accepted, and two copies cannot register the same tool.
 */
export async function retireOriginal(runner: Runner, { host }: SkillCode): Promise<string | undefined> {
  for (const { pluginId, agentId, activeRun } of runner.inventory()) {
    if (!activeRun || pluginId.startsWith('skill-')) continue
    if (runner.inspectPackage(ownerWithId(agentId), pluginId, activeRun.packageId).code.host !== host.toString()) continue
    await runner.stop(ownerWithId(agentId), pluginId)
    return agentId
  }
  return undefined
}
