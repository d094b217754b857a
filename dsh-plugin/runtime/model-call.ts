import type { GenerateOptions } from '@deepseek-ai/dsh-llm'
import { messageOf } from '../../core/refusal.ts'
import type { Context, Session } from './dsh-types.ts'
import { type Route, userMessage } from './dsh-versions.ts'

export interface ModelCall {
  system: string
  prompt: string
  maxTokens: number
  timeoutMs: number
  signal?: AbortSignal | undefined
}

/** `max-tokens` is a reply that was cut off. `aborted` is the caller's own signal. */
export type ModelReply =
  { finish: 'stop' | 'max-tokens'; text: string } | { finish: 'error' | 'timeout' | 'aborted'; message: string }

/** Reasoning counts against `maxTokens`, and at DSH's default effort it can use them all. */
const LEAST_EFFORTS = ['off', 'none', 'minimal', 'low']

/** The model that the session last used, else the one that a new session would get. */
export function routeOf(ctx: Context, session?: Session): Route | undefined {
  const defaults = ctx.get('agentDefaultModel') as { currentSelection(): Route } | undefined
  const route = session?.requestHeader()?.config ?? defaults?.currentSelection()
  return route && { provider: route.provider, model: route.model }
}

/** One call outside any session, with as little reasoning as the model allows. It never rejects and is not retried. */
export function askModel(ctx: Context, route: Route, call: ModelCall): Promise<ModelReply> {
  return withinLimits(call, async (signal) => {
    const llm = ctx.get('llm')
    if (!llm) return { finish: 'error', message: 'DSH has no model service.' }
    // A route refuses an effort that it does not list. Where it has no list, the call itself says what is wrong.
    const efforts = (await llm.resolveModelInfo(route.provider, route.model).catch(() => undefined))?.reasoning?.efforts ?? []
    const [least] = LEAST_EFFORTS.flatMap((wanted) => efforts.filter(({ id }) => id === wanted))
    const messages = [userMessage(call.prompt, { kind: 'skill-desk' })]
    const options: GenerateOptions = {
      ...route,
      ...(least && { reasoningEffort: least.id }),
      system: call.system,
      messages,
      maxTokens: call.maxTokens,
      signal,
    }
    let text = ''
    for await (const chunk of llm.stream(options)) {
      if (chunk.type === 'text-delta') text += chunk.text
      if (chunk.type !== 'finish') continue
      const { reason } = chunk
      if (!('failure' in reason)) return { finish: reason.kind === 'max-tokens' ? 'max-tokens' : 'stop', text }
      const { status, code, message: why } = reason.failure
      return { finish: 'error', message: `${status === undefined ? code : `HTTP ${status} (${code})`}: ${why}` }
    }
    return { finish: 'error', message: 'The reply broke off.' }
  })
}

/** Settles at the time-out or the abort even where `work` ignores its signal. */
export async function withinLimits(
  { timeoutMs, signal }: Pick<ModelCall, 'timeoutMs' | 'signal'>,
  work: (signal: AbortSignal) => Promise<ModelReply>,
): Promise<ModelReply> {
  const aborted: ModelReply = { finish: 'aborted', message: 'The call was cancelled.' }
  if (signal?.aborted) return aborted
  const controller = new AbortController()
  let stop!: (reply: ModelReply) => void
  const stopped = new Promise<ModelReply>((resolve) => (stop = resolve))
  const timer = setTimeout(() => stop({ finish: 'timeout', message: `The call timed out after ${timeoutMs} ms.` }), timeoutMs)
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
