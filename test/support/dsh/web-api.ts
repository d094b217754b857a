import { randomUUID } from 'node:crypto'

export interface LoggedEvent {
  type: string
  data: unknown
}

type Call = <T = unknown>(method: string, payload: object) => Promise<T>
type Fetch = (path: string, init?: RequestInit) => Promise<Response>

/** What the tests ask of DSH Web's loopback API, which each version words in its own way. */
export interface WebApi {
  call: Call
  /** Calls a method of the `session` family, such as `fork`. */
  session<T = unknown>(method: string, request?: object): Promise<T>
  sessions(): Promise<{ items: { sessionId: string; running: boolean }[] }>
  addWorkspace(path: string): Promise<unknown>
  prompt(sessionId: string, text: string): Promise<unknown>
  command<T>(agentId: string, line: string): Promise<T>
  selectPreset(sessionId: string, agentPreset: string): Promise<unknown>
  skills(sessionId: string): Promise<{ skills: { name: string }[] }>
  events(sessionId: string): Promise<LoggedEvent[]>
}

function caller(fetch: Fetch, wrap: (payload: object) => object): Call {
  return async <T>(method: string, payload: object) => {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload: wrap(payload) })
    const response = await fetch(`/api/${method}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
    if (!response.ok) throw new Error(`${method} answered ${response.status}: ${await response.text()}`)
    const { result } = await response.json() as { result: { ok: true; value: T } | { ok: false; error: unknown } }
    if (!result.ok) throw new Error(`${method} failed: ${JSON.stringify(result.error)}`)
    return result.value
  }
}

const queued = (sessionId: string, text: string) => ({ sessionId, mode: 'queue', content: [{ type: 'text', text }] })

export function currentApi(fetch: Fetch): WebApi {
  const call = caller(fetch, (args) => ({ args }))
  const session: WebApi['session'] = (method, request = {}) => call(`session/${method}`, { request })
  return {
    call, session,
    sessions: () => call('session/list', { _request: {} }),
    addWorkspace: (path) => call('workspace/create', { request: { path } }),
    prompt: (sessionId, text) => session('prompt', { ...queued(sessionId, text), requestId: randomUUID() }),
    command: (agentId, line) => call('commands/execute', { agentId, line, submittedAttachments: [] }),
    selectPreset: (agentId, agentPreset) => call('agentPresets/select', { agentId, agentPreset }),
    skills: (sessionId) => call('skills/list', { request: { sessionId } }),
    async events(sessionId) {
      const { asOfSeq } = await session<{ asOfSeq: number }>('projections', { sessionId })
      const page = { address: { kind: 'session', sessionId }, throughSeq: asOfSeq, maxMessages: 10_000 }
      return (await session<{ records: { event: LoggedEvent }[] }>('page', page)).records.map(({ event }) => event)
    },
  }
}

export function oldApi(fetch: Fetch): WebApi {
  const call = caller(fetch, (payload) => payload)
  const session: WebApi['session'] = (method, request = {}) => call(`session.${method}`, request)
  return {
    call, session,
    sessions: () => session('list'),
    addWorkspace: (path) => call('workspace.create', { path }),
    prompt: (sessionId, text) => session('prompt', queued(sessionId, text)),
    command: (agentId, line) => call('commands/execute', { args: { agentId, line, images: [] } }),
    selectPreset: (sessionId, agentPreset) => call('agentPreset.select', { sessionId, agentPreset }),
    skills: (sessionId) => call('skill.list', { sessionId }),
    events: async (sessionId) => (await session<{ events: { event: LoggedEvent }[] }>('history', { sessionId })).events.map(({ event }) => event),
  }
}
