import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { waitFor } from '../wait.ts'
import { CHAT, chatCompletion, MESSAGES } from './model-protocols.ts'
import { type ModelRequest, readRequest, type RequestKind } from './model-request.ts'

/** One answer of the model. */
export interface Reply {
  text?: string
  reasoning?: string
  /** Calls this tool with `args`. */
  tool?: string
  args?: Record<string, unknown>
  /** Overrides the finish reason; `length` is a cut-off reply, and `null` gives none. */
  finish?: string | null
  /** Fails with this HTTP status. */
  status?: number
  /** The Retry-After header of a failure, in seconds. */
  retryAfter?: number
  delayMs?: number
  /** Holds the answer back until this settles. */
  after?: Promise<unknown>
}

export type Answer = Reply | string | ((request: ModelRequest) => Reply | string | Promise<Reply | string>)

export function bash(command: string): Reply {
  return { tool: 'bash', args: { command, description: 'Run it' } }
}

export function load(name: unknown): Reply {
  return { tool: 'skill_load', args: { name } }
}

/** DSH 0.1 waits for the subagent unless told otherwise. In 0.2 it always reports later, in a turn of its own. */
export function subagent(prompt: string, inBackground = false): Reply {
  return { tool: 'subagent', args: { description: 'Help', prompt, run_in_background: inBackground } }
}

/** A turn of `count` shell calls and a closing answer. Three are enough for a draft. */
export function toolSteps(count = 3, answer = 'Done.'): Reply[] {
  const calls = Array.from({ length: count }, (_, index) => ({
    tool: 'bash', args: { command: `echo step ${index + 1}`, description: `Run step ${index + 1}` },
  }))
  return [...calls, { text: answer }]
}

/** A model on a loopback port, which says what it is told to and records what it is sent. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = []
  /** Answers drafting, picker and other tool-less requests once the queue is empty. */
  oneOff: Answer = 'SKIP: nothing here is worth keeping'
  title: Answer = 'Scripted session'
  private readonly queued: Answer[] = []
  private readonly scripts = new Map<string, Answer[]>()
  private readonly parts = new Set<string>()
  private toolCalls = 0
  private readonly server = createServer((request, response) => {
    readText(request).then((raw) => this.serve(raw, request, response)).catch((error) => fail(response, { status: 400, text: String(error) }))
  })

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel()
    await model.listen()
    return model
  }

  async listen(): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening')
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`
  }

  /** Plays `steps`, one a request, to any agent or subagent that is given exactly `prompt`. */
  script(prompt: string, steps: Answer[]): void {
    this.scripts.set(prompt.trim(), steps)
  }

  /** The same for a prompt that DSH wraps, as it does a goal's objective or a subagent's report. */
  scriptWithin(part: string, steps: Answer[]): void {
    this.scripts.set(part, steps)
    this.parts.add(part)
  }

  /** Answers the next one-off requests, in order. */
  queue(...answers: Answer[]): void {
    this.queued.push(...answers)
  }

  requestsOf(kind: RequestKind): ModelRequest[] {
    return this.requests.filter((request) => request.kind === kind)
  }

  /** Resolves with the `count`th request of that kind since the last reset. */
  waitForRequest(kind: RequestKind, count = 1): Promise<ModelRequest> {
    return waitFor(`${kind} request ${count}`, () => this.requestsOf(kind)[count - 1])
  }

  /** Forgets the recorded requests and the queue. */
  reset(): void {
    this.requests.length = 0
    this.queued.length = 0
  }

  stop(): void {
    this.server.close().closeAllConnections()
  }

  private answerFor(request: ModelRequest): Answer {
    if (request.kind === 'title') return this.title
    if (request.kind === 'compaction') return 'Summary of the conversation so far.'
    if (request.kind === 'one-off') return this.queued.shift() ?? this.oneOff
    const scriptOf = (text = ''): Answer[] | undefined =>
      this.scripts.get([...this.parts].find((part) => text.includes(part)) ?? text.trim())
    const start = request.messages.findLastIndex(({ role, text }) => role === 'user' && scriptOf(text))
    const steps = scriptOf(request.messages[start]?.text)
    const played = request.messages.slice(start).filter(({ role }) => role === 'assistant').length
    return steps?.[played] ?? 'Done.'
  }

  private async serve(raw: string, { headers, url }: IncomingMessage, response: ServerResponse): Promise<void> {
    const protocol = url?.endsWith('/messages') ? MESSAGES : CHAT
    const request = readRequest(raw, headers, protocol)
    this.requests.push(request)
    const answer = this.answerFor(request)
    const given = typeof answer === 'function' ? await answer(request) : answer
    const reply = typeof given === 'string' ? { text: given } : given
    await reply.after
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false })
    if (reply.status) return fail(response, reply)
    const callId = `call-${++this.toolCalls}`
    const stream = (): string => protocol.events(reply, callId).map((event) => `${event}\n\n`).join('')
    if (request.body.stream) response.writeHead(200, { 'content-type': 'text/event-stream' }).end(stream())
    else response.writeHead(200, JSON_TYPE).end(JSON.stringify(chatCompletion(reply, callId)))
  }
}

const JSON_TYPE = { 'content-type': 'application/json' }

function fail(response: ServerResponse, { status = 500, text = 'Scripted failure', retryAfter }: Reply): void {
  response.writeHead(status, { ...JSON_TYPE, ...(retryAfter && { 'retry-after': retryAfter }) }).end(JSON.stringify({ error: { message: text } }))
}
