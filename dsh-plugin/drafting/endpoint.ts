import * as z from 'zod/mini'
import { messageOf } from '../../core/base/refusal.ts'
import type { Options } from '../../core/library/options/options.ts'
import { failureOf, type ModelCall, type ModelReply, UNFINISHED, withinLimits } from '../runtime/model-call.ts'

const Completion = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.nullish(z.string()) }), finish_reason: z.nullish(z.string()) })),
})

/** DeepSeek's servers think by default, which can use all the output tokens. Some other servers refuse this unknown field. */
const WITHOUT_THINKING = { thinking: { type: 'disabled' } }
const REFUSED_REQUEST = [400, 422]
/** The finish reasons that servers use when the model ended the reply itself. */
const FINISHED = ['stop', 'eos', 'eos_token', 'end_turn', 'stop_sequence']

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
    const post = (more: object): Promise<Response> =>
      fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, messages, max_tokens: call.maxTokens, stream: false, ...more }),
        // The turn must be sent only to the address that the user configured.
        redirect: 'error',
        signal,
      }).catch((error: Error) => {
        throw new Error(`The endpoint could not be reached: ${messageOf(error.cause ?? error)}`)
      })
    const response = await post(WITHOUT_THINKING)
    return replyIn(REFUSED_REQUEST.includes(response.status) ? await post({}) : response)
  })
}

async function replyIn(response: Response): Promise<ModelReply> {
  const { ok, status, headers } = response
  const providerRetryAfterMs = Number(headers.get('retry-after')) * 1000 || undefined
  if (!ok) return failureOf({ status, code: 'endpoint', message: await response.text(), providerRetryAfterMs })
  const choice = Completion.safeParse(await response.json().catch(() => undefined)).data?.choices[0]
  if (!choice) return { finish: 'error', message: 'The endpoint did not answer with a chat completion.' }
  const { finish_reason: reason, message } = choice
  const text = message.content ?? ''
  if (!reason) return UNFINISHED
  if (reason === 'length') return { finish: 'max-tokens', text }
  if (!FINISHED.includes(reason.toLowerCase())) return failureOf({ code: 'endpoint', message: `The model stopped: ${reason}` })
  return text.trim() ? { finish: 'stop', text } : { finish: 'error', message: 'The reply was empty.' }
}
