import * as z from 'zod/mini'
import { locateDesk } from '../../../core/store/desk.ts'
import { readStatuses } from '../../../core/store/running.ts'
import type { RunningProcess } from '../process.ts'
import { waitFor } from '../wait.ts'
import { isOld, nameOnHost } from './hosts.ts'
import { type DshOptions, launchDsh } from './launch.ts'
import type { ModelRequest } from './model-request.ts'
import type { Answer } from './model.ts'
import { currentApi, type LoggedEvent, oldApi, type WebApi } from './web-api.ts'

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

/** A real `dsh web`, driven through its loopback API. */
export class WebDsh {
  url = ''
  /** The address that DSH printed, which logs a browser in. */
  loginUrl = ''
  api!: WebApi
  cookie = ''
  /** Without this, the background DSH that it leaves behind for short turns is ended with it. */
  draftsAfterExit = false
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

  /** Fetches a path as a browser that is logged in. */
  readonly fetch = (path: string, init: RequestInit = {}): Promise<Response> =>
    fetch(`${this.url}${path}`, { ...init, headers: { cookie: this.cookie, ...init.headers } })

  async createSession({ cwd = this.options.home.workspace, preset }: { cwd?: string; preset?: string } = {}): Promise<WebSession> {
    const agentPreset = preset && nameOnHost(preset, this.options.host)
    return new WebSession(this, (await this.api.session<{ sessionId: string }>('create', { cwd, agentPreset })).sessionId)
  }

  /** Stops DSH and starts it again on the same home. A session resumes at its next prompt. */
  async restart(changes: Partial<DshOptions> = {}, signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal)
    this.options = { ...this.options, ...changes }
    await this.launch()
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await this.process?.stop(signal)
    if (this.draftsAfterExit) return
    const background = readStatuses(locateDesk({}, this.options.home.env), 'background', z.object({ profile: z.string() }))
    for (const { pid, profile } of background) if (profile === 'web') process.kill(pid, 'SIGKILL')
  }

  async launch(): Promise<void> {
    this.process = launchDsh('web', ['--port', '0', '--no-open'], this.options)
    this.loginUrl = await this.process.printed(/dsh web: (http:\/\/127\.0\.0\.1:\d+\S*)\s/)
    this.url = new URL(this.loginUrl).origin
    this.cookie = (await fetch(this.loginUrl, { redirect: 'manual' })).headers.get('set-cookie')?.split(';')[0] ?? ''
    this.api = (isOld(this.options.host) ? oldApi : currentApi)(this.fetch)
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

  /** Runs a whole turn, and those that its subagents' reports start, and returns their requests. */
  async prompt(text: string, steps?: Answer[]): Promise<ModelRequest[]> {
    const earlier = this.requests.length
    await this.send(text, steps)
    await this.idle()
    await this.reports()
    return this.requests.slice(earlier)
  }

  /** Waits until each subagent that was started has reported, and the agent has dealt with that. */
  async reports(): Promise<void> {
    const children = this.requests.at(-1)?.toolResults.flatMap((text) => /^started subagent (\S+)/.exec(text)?.[1] ?? []) ?? []
    const hasReported = (id: string): boolean => this.requests.at(-1)!.messages.some(({ role, text }) => role === 'user' && text.includes(id))
    await waitFor('the subagents’ reports', () => children.every(hasReported))
    if (children.length > 0) await this.idle()
  }

  /** Starts a turn, and resolves once its first request has reached the model. */
  async send(text: string, steps: Answer[] = []): Promise<void> {
    const earlier = this.requests.length
    this.dsh.options.model.script(text, steps)
    await this.dsh.api.prompt(this.id, text)
    await waitFor(`a request for "${text}"`, () => this.requests.length > earlier).catch(async (cause) => {
      throw new Error(`The turn sent no request. Last events: ${JSON.stringify((await this.events()).slice(-3))}`, { cause })
    })
  }

  async idle(): Promise<void> {
    await waitFor('the end of the turn', async () => {
      const { items } = await this.dsh.api.sessions()
      return !items.some(({ sessionId, running }) => running && sessionId === this.id)
    })
  }

  async cancel(): Promise<void> {
    await this.call('cancel')
    await this.idle()
  }

  /** Runs a slash command, such as `/skill-desk list`. */
  async command(line: string): Promise<CommandResult> {
    const run = await this.dsh.api.command<{ result: CommandResult } | undefined>(this.id, line)
    if (!run) throw new Error(`DSH has no command for ${line}`)
    return run.result
  }

  async selectPreset(agentPreset: string): Promise<void> {
    await this.dsh.api.selectPreset(this.id, nameOnHost(agentPreset, this.dsh.options.host))
  }

  async fork(): Promise<WebSession> {
    return new WebSession(this.dsh, (await this.call<{ sessionId: string }>('fork')).sessionId)
  }

  /** The skills that DSH's registry offers this session. */
  async skillNames(): Promise<string[]> {
    return (await this.dsh.api.skills(this.id)).skills.map(({ name }) => name)
  }

  events(): Promise<LoggedEvent[]> {
    return this.dsh.api.events(this.id)
  }

  /** Calls a method of the `session` family on this session. */
  call<T>(method: string, request: object = {}): Promise<T> {
    return this.dsh.api.session<T>(method, { sessionId: this.id, ...request })
  }
}
