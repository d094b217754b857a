import { setTimeout as sleep } from 'node:timers/promises'
import type { SkillCode } from '../../core/library/skills/skill-code.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'

export type Runner = Context['dynamicCordisRunner']

const START_TIMEOUT_MS = 10_000

/** The runner asks an owner only for its id. Under one that is no session's, no agent can stop or change what it shares. */
export function ownerWithId(id: string): Agent {
  return { id } as Agent
}

const DESK = ownerWithId('skill-desk')

/** One version of a tool skill's code in DSH's runner. Each is a plugin of its own there, so one can be staged while another runs. */
export class Package {
  readonly code: SkillCode
  readonly pluginId: ReturnType<Runner['define']>['pluginId']
  private readonly packageId: ReturnType<Runner['define']>['packageId']
  private readonly runner: Runner
  private readonly owner: Agent

  /** Compiles the code and runs none of it. Throws on a syntax error. */
  constructor(runner: Runner, name: string, code: SkillCode, agent: Agent | undefined) {
    // DSH Web asks about a browser half in the owner's conversation.
    const owner = code.client ? agent : DESK
    if (!owner) throw new Error('It has a browser half, so it starts only when a session loads the skill.')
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

  /** Whether DSH Web still has to allow or to load the browser half. The host half waits for the allowing too. */
  get isAwaited(): boolean {
    return (
      this.code.client !== undefined &&
      ['awaiting-approval', 'starting-host', 'client-pending'].includes(this.row?.latestRun?.status ?? '')
    )
  }

  get isRunning(): boolean {
    return this.row?.activeRun !== undefined
  }

  /** What DSH says of a start that went wrong in the browser, unless the person declined it. */
  get error(): string | undefined {
    const run = this.row?.latestRun
    return run?.status === 'failed' ? run.error?.message : undefined
  }

  /** Throws, and leaves nothing defined, unless the code now runs or waits for the browser. */
  async run(): Promise<void> {
    const running = this.runner.run(this.owner, this.pluginId, this.packageId, 'run')
    const timer = new AbortController()
    const result = await Promise.race([running, sleep(START_TIMEOUT_MS, undefined, { signal: timer.signal })]).finally(() =>
      timer.abort(),
    )
    if (result?.ok && result.waitingFor.length === 0) return
    if (!result) {
      // The runner cannot end a start, so this one is removed whenever it ends by itself.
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
 * Stops the agent's own package of this very code, as still runs after its capture was accepted, and answers whose it was.
 * Two copies cannot register one tool.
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
