import type { GenerateOptions, LlmFailure } from '@deepseek-ai/dsh-llm'
import { messageOf } from '../../core/base/refusal.ts'
import type { Context, Session } from '../dsh-versions/dsh-types.ts'
import { oneOffMessage, providerWithoutUsage, type Route } from '../dsh-versions/index.ts'

export interface ModelCall {
  system: string
  prompt: string
  maxTokens: number
  timeoutMs: number
  signal?: AbortSignal | undefined
}

/** `busy` is temporary. `no-route` means that this DSH lacks the provider or its key. `aborted` means that the caller aborted. */
export interface ModelFailure {
  finish: 'error' | 'busy' | 'no-route' | 'aborted'
  message: string
  retryAfterMs?: number | undefined
}

/** `max-tokens` is a reply that was cut off. */
export type ModelReply = { finish: 'stop' | 'max-tokens'; text: string } | ModelFailure

export const UNFINISHED: ModelFailure = { finish: 'error', message: 'The reply broke off.' }

/** The lowest reasoning efforts. Reasoning counts against `maxTokens`, and DSH's default effort can use them all. */
const LEAST_EFFORTS = ['off', 'none', 'minimal', 'low']
const NO_ROUTE_CODES = ['NO_ADAPTER', 'UNKNOWN_MODEL', 'MISSING_CREDENTIAL', 'ACCOUNT_SIGN_IN_REQUIRED']
const BUSY_CODES = ['RATE_LIMIT', 'TRANSPORT']
const BUSY_STATUSES = [429, 502, 503, 504, 529]
const BUSY_WORDS = /insufficient_system_resource|overloaded/i

/**
 * DSH 0.1 reports a stream that ends without a finish reason as finished. The last chunk also carries the token count, so a reply
 * without a count is incomplete, unless its provider is in this set of providers that never send one.
 */
const providersWithoutUsage = new Set<string | undefined>()

export function trackProvidersWithoutUsage(ctx: Context): void {
  ctx.on('session/event', (_session, event) => void providersWithoutUsage.add(providerWithoutUsage(event)))
}

/** The model that the session last used, else the one that a new session would get. */
export function routeOf(ctx: Context, session?: Session): Route | undefined {
  const defaults = ctx.get('agentDefaultModel') as { currentSelection(): Route } | undefined
  const route = session?.requestHeader()?.config ?? defaults?.currentSelection()
  return route && { provider: route.provider, model: route.model }
}

/**
 * One call outside any session, with as little reasoning as the model allows. It never rejects and is not retried.
 * It must never name a session: DSH 0.2 would send that session's unmasked log along.
 */
export function askModel(ctx: Context, route: Route, call: ModelCall): Promise<ModelReply> {
  return withinLimits(call, async (signal) => {
    const llm = ctx.get('llm')
    if (!llm) return { finish: 'no-route', message: 'DSH has no model service.' }
    // A route refuses an effort that it does not list. If the lookup fails, the call below reports the real error.
    const efforts = (await llm.resolveModelInfo(route.provider, route.model).catch(() => undefined))?.reasoning?.efforts ?? []
    const [least] = LEAST_EFFORTS.flatMap((wanted) => efforts.filter(({ id }) => id === wanted))
    const options: GenerateOptions = {
      ...route,
      ...(least && { reasoningEffort: least.id }),
      system: call.system,
      messages: [oneOffMessage(call.prompt)],
      maxTokens: call.maxTokens,
      signal,
    }
    let text = ''
    let isWhole = providersWithoutUsage.has(route.provider)
    for await (const chunk of llm.stream(options)) {
      if (chunk.type === 'text-delta') text += chunk.text
      if (chunk.type === 'usage') isWhole = true
      if (chunk.type !== 'finish') continue
      const { reason } = chunk
      if ('failure' in reason) return failureOf(reason.failure)
      if (reason.kind === 'max-tokens') return { finish: 'max-tokens', text }
      if (reason.kind === 'stop' && isWhole) return { finish: 'stop', text }
    }
    return UNFINISHED
  })
}

export function failureOf({ status, code, message, providerRetryAfterMs }: LlmFailure): ModelFailure {
  const isBusy =
    BUSY_CODES.includes(code) || (code !== 'QUOTA' && BUSY_STATUSES.includes(status ?? 0)) || BUSY_WORDS.test(message)
  return {
    finish: NO_ROUTE_CODES.includes(code) ? 'no-route' : isBusy ? 'busy' : 'error',
    message: `${status === undefined ? code : `HTTP ${status} (${code})`}: ${message}`,
    retryAfterMs: providerRetryAfterMs,
  }
}

/** Settles on time-out or abort, even if `work` ignores its signal. */
export async function withinLimits(
  { timeoutMs, signal }: Pick<ModelCall, 'timeoutMs' | 'signal'>,
  work: (signal: AbortSignal) => Promise<ModelReply>,
): Promise<ModelReply> {
  const aborted: ModelReply = { finish: 'aborted', message: 'The call was cancelled.' }
  if (signal?.aborted) return aborted
  const controller = new AbortController()
  let stop!: (reply: ModelReply) => void
  const stopped = new Promise<ModelReply>((resolve) => (stop = resolve))
  const timer = setTimeout(() => stop({ finish: 'error', message: `The call timed out after ${timeoutMs} ms.` }), timeoutMs)
  const onAbort = (): void => stop(aborted)
  signal?.addEventListener('abort', onAbort)
  try {
    return await Promise.race([stopped, work(controller.signal)])
  } catch (error) {
    return { finish: 'error', message: messageOf(error) }
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', onAbort)
    controller.abort()
  }
}
