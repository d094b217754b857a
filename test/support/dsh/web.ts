import { randomUUID } from 'node:crypto'
import type { RunningProcess } from '../process.ts'
import { waitFor } from '../wait.ts'
import { type DshOptions, launchDsh } from './launch.ts'
import type { ModelRequest } from './model-request.ts'
import type { Answer } from './model.ts'

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

interface RpcResponse<T> {
  result: { ok: true; value: T } | { ok: false; error: unknown }
}

/** A real `dsh web`, driven through its loopback API. */
export class WebDsh {
  url = ''
  process!: RunningProcess
  options: DshOptions

  constructor(options: DshOptions) {
    this.options = options
  }

  static async start(options: DshOptions): Promise<WebDsh> {
    const dsh = new WebDsh(options)
    await dsh.launch()
    return dsh
  }

  /** Calls any API method, such as `session.fork`, and throws its error. */
  async call<T = unknown>(method: string, payload: object = {}): Promise<T> {
    const response = await fetch(`${this.url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    if (!response.ok) throw new Error(`${method} answered ${response.status}: ${await response.text()}`)
    const { result } = await response.json() as RpcResponse<T>
    if (!result.ok) throw new Error(`${method} failed: ${JSON.stringify(result.error)}`)
    return result.value
  }

  async createSession({ cwd = this.options.home.workspace, preset }: { cwd?: string; preset?: string } = {}): Promise<WebSession> {
    const { sessionId } = await this.call<{ sessionId: string }>('session.create', { cwd, agentPreset: preset })
    return new WebSession(this, sessionId)
  }

  /** Stops DSH and starts it again on the same home. A session resumes at its next prompt. */
  async restart(changes: Partial<DshOptions> = {}, signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal)
    this.options = { ...this.options, ...changes }
    await this.launch()
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await this.process?.stop(signal)
  }

  async launch(): Promise<void> {
    this.process = launchDsh('web', ['--port', '0', '--no-open'], this.options)
    this.url = await this.process.printed(/dsh web: (http:\/\/127\.0\.0\.1:\d+)/)
  }
}

export class WebSession {
  readonly id: string
  private readonly dsh: WebDsh

  constructor(dsh: WebDsh, id: string) {
    this.dsh = dsh
    this.id = id
  }

  /** The requests of this session's own agent. */
  get requests(): ModelRequest[] {
    return this.dsh.options.model.requestsOf('agent').filter(({ sessionId }) => sessionId === this.id)
  }

  /** Runs a whole turn and returns its requests. */
  async prompt(text: string, steps?: Answer[]): Promise<ModelRequest[]> {
    const earlier = this.requests.length
    await this.send(text, steps)
    await this.idle()
    return this.requests.slice(earlier)
  }

  /** Starts a turn, and resolves once its first request has reached the model. */
  async send(text: string, steps: Answer[] = []): Promise<void> {
    const earlier = this.requests.length
    this.dsh.options.model.script(text, steps)
    await this.call('session.prompt', { mode: 'queue', content: [{ type: 'text', text }] })
    await waitFor(`a request for "${text}"`, () => this.requests.length > earlier).catch(async (cause) => {
      throw new Error(`The turn sent no request. Last events: ${JSON.stringify((await this.events()).slice(-3))}`, { cause })
    })
  }

  async idle(): Promise<void> {
    await waitFor('the end of the turn', async () => {
      const { items } = await this.dsh.call<{ items: { sessionId: string; running: boolean }[] }>('session.list')
      return !items.some(({ sessionId, running }) => running && sessionId === this.id)
    })
  }

  async cancel(): Promise<void> {
    await this.call('session.cancel')
    await this.idle()
  }

  /** Runs a slash command, such as `/skill-desk list`. */
  async command(line: string): Promise<CommandResult> {
    const run = await this.dsh.call<{ result: CommandResult } | undefined>('commands/execute', { args: { agentId: this.id, line, images: [] } })
    if (!run) throw new Error(`DSH has no command for ${line}`)
    return run.result
  }

  async selectPreset(agentPreset: string): Promise<void> {
    await this.call('agentPreset.select', { agentPreset })
  }

  async fork(): Promise<WebSession> {
    return new WebSession(this.dsh, (await this.call<{ sessionId: string }>('session.fork')).sessionId)
  }

  /** The skills that DSH's registry offers this session. */
  async skillNames(): Promise<string[]> {
    return (await this.call<{ skills: { name: string }[] }>('skill.list')).skills.map(({ name }) => name)
  }

  async events(): Promise<{ type: string; data: unknown }[]> {
    return (await this.call<{ events: { event: { type: string; data: unknown } }[] }>('session.history')).events.map(({ event }) => event)
  }

  private call<T>(method: string, payload: object = {}): Promise<T> {
    return this.dsh.call<T>(method, { sessionId: this.id, ...payload })
  }
}
