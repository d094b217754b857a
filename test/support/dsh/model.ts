import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { waitFor } from '../wait.ts'
import { type ChatBody, type ModelRequest, readRequest, type RequestKind } from './model-request.ts'

/** One answer of the model. */
export interface Reply {
  text?: string
  reasoning?: string
  /** Calls this tool with `args`. */
  tool?: string
  args?: Record<string, unknown>
  /** Overrides the finish reason; `length` is a cut-off reply. */
  finish?: string
  /** Fails with this HTTP status. */
  status?: number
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

/** A turn of `count` shell calls and a closing answer. Three are enough for a draft. */
export function toolSteps(count = 3, answer = 'Done.'): Reply[] {
  const calls = Array.from({ length: count }, (_, index) => ({
    tool: 'bash', args: { command: `echo step ${index + 1}`, description: `Run step ${index + 1}` },
  }))
  return [...calls, { text: answer }]
}

/** An OpenAI-compatible model on a loopback port, which says what it is told to and records what it is sent. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = []
  /** Answers drafting, picker and other tool-less requests once the queue is empty. */
  oneOff: Answer = 'SKIP: nothing here is worth keeping'
  title: Answer = 'Scripted session'
  private readonly queued: Answer[] = []
  private readonly scripts = new Map<string, Answer[]>()
  private toolCalls = 0
  private readonly server = createServer((request, response) => {
    readText(request).then((raw) => this.serve(raw, request.headers, response)).catch((error) => fail(response, 400, String(error)))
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
    const start = request.messages.findLastIndex(({ role, text }) => role === 'user' && this.scripts.has(text.trim()))
    const steps = this.scripts.get(request.messages[start]?.text.trim() ?? '')
    const played = request.messages.slice(start).filter(({ role }) => role === 'assistant').length
    return steps?.[played] ?? 'Done.'
  }

  private async serve(raw: string, headers: IncomingHttpHeaders, response: ServerResponse): Promise<void> {
    const request = readRequest(raw, headers)
    this.requests.push(request)
    const answer = this.answerFor(request)
    const given = typeof answer === 'function' ? await answer(request) : answer
    const reply = typeof given === 'string' ? { text: given } : given
    await reply.after
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false })
    if (reply.status) fail(response, reply.status, reply.text ?? 'Scripted failure')
    else this.send(reply, request.body, response)
  }

  private send(reply: Reply, body: ChatBody, response: ServerResponse): void {
    const call = reply.tool && {
      index: 0, id: `call-${++this.toolCalls}`, type: 'function', function: { name: reply.tool, arguments: JSON.stringify(reply.args ?? {}) },
    }
    const message = { role: 'assistant', content: reply.text, reasoning_content: reply.reasoning, tool_calls: call ? [call] : undefined }
    const end = { index: 0, finish_reason: reply.finish ?? (call ? 'tool_calls' : 'stop') }
    const usage = { prompt_tokens: 100, completion_tokens: 10 }
    if (!body.stream) {
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ choices: [{ ...end, message }], usage }))
      return
    }
    const chunks = [{ choices: [{ index: 0, delta: message }] }, { choices: [{ ...end, delta: {} }], usage }]
    const events = [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]']
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map((data) => `data: ${data}\n\n`).join(''))
  }
}

function fail(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }))
}
