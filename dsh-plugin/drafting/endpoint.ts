import * as z from 'zod/mini'
import type { Options } from '../../core/options/options.ts'
import { messageOf } from '../../core/refusal.ts'
import { type ModelCall, type ModelReply, withinLimits } from '../runtime/model-call.ts'

const Completion = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.nullish(z.string()) }), finish_reason: z.nullish(z.string()) })),
})

/** One call to an OpenAI-compatible server. It never rejects. */
export function askEndpoint(
  { baseURL, model, apiKeyEnv }: NonNullable<Options['endpoint']>,
  call: ModelCall,
): Promise<ModelReply> {
  return withinLimits(call, async (signal) => {
    const key = apiKeyEnv === undefined ? undefined : process.env[apiKeyEnv]?.trim()
    if (apiKeyEnv !== undefined && !key)
      return { finish: 'error', message: `The variable ${apiKeyEnv} (apiKeyEnv) is not set for DSH.` }
    const url = new URL(baseURL)
    url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/*$/, '/chat/completions')
    const messages = [
      { role: 'system', content: call.system },
      { role: 'user', content: call.prompt },
    ]
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, messages, max_tokens: call.maxTokens, stream: false }),
      // The turn goes to the address that the user set, and to no other.
      redirect: 'error',
      signal,
    }).catch((error: Error) => {
      throw new Error(`The endpoint could not be reached: ${messageOf(error.cause ?? error)}`)
    })
    if (!response.ok) return { finish: 'error', message: `HTTP ${response.status}: ${await response.text()}` }
    const choice = Completion.safeParse(await response.json().catch(() => undefined)).data?.choices[0]
    if (!choice) return { finish: 'error', message: 'The endpoint did not answer with a chat completion.' }
    const text = choice.message.content ?? ''
    if (choice.finish_reason === 'length' || choice.finish_reason === 'content_filter') return { finish: 'max-tokens', text }
    return text.trim() ? { finish: 'stop', text } : { finish: 'error', message: 'The reply was empty.' }
  })
}
