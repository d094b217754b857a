import type { Activity } from '../../core/activity/activity.ts'
import type { Drafter } from '../../core/drafting/drafter.ts'
import type { Options } from '../../core/options/options.ts'
import { maskSecrets } from '../../core/secrets/mask.ts'
import type { Context } from '../runtime/dsh-types.ts'
import type { Route } from '../runtime/dsh-versions.ts'
import { askModel, type ModelCall, type ModelReply, routeOf } from '../runtime/model-call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { ancestryOf } from '../runtime/turns.ts'
import { askEndpoint } from './endpoint.ts'

/** What one job knows of where it came from. */
export interface JobContext {
  ctx: Context
  runtime: Runtime
  signal: AbortSignal
  /** Goes on each of its lines in the activity log. */
  place: Pick<Activity, 'sessionId' | 'turn' | 'task' | 'skills'>
  /** What the session gave away as secret, where this process has read it. The model's reply is masked with them too. */
  secrets: string[]
}

/** The endpoint's key is a secret whatever its variable is called. */
export function knownSecrets({ endpoint }: Options): string[] {
  const key = endpoint?.apiKeyEnv === undefined ? undefined : process.env[endpoint.apiKeyEnv]?.trim()
  return key ? [key] : []
}

/** Asks the `model` option's route, else the session's, else DSH's default; and the endpoint, where one is set, once that has failed. */
export function drafterFor(
  { ctx, runtime, signal, place, secrets: ofSession }: JobContext,
  sessionRoute: Route | undefined,
): Drafter {
  const { desk, options } = runtime
  const route = options.model ?? sessionRoute ?? routeOf(ctx)
  const secrets = [...knownSecrets(options), ...ofSession]
  let fallback: Options['endpoint']

  const call = async (request: ModelCall): Promise<ModelReply> => {
    if (fallback) return askEndpoint(fallback, request)
    const reply: ModelReply = route
      ? await askModel(ctx, route, request)
      : { finish: 'error', message: 'DSH has no default model.' }
    if (!options.endpoint || (reply.finish !== 'error' && reply.finish !== 'timeout')) return reply
    runtime.log({ ...place, outcome: 'endpoint-used', detail: maskSecrets(reply.message, secrets) })
    fallback = options.endpoint
    return askEndpoint(fallback, request)
  }
  return {
    desk,
    options,
    knownSecrets: secrets,
    signal,
    skillsIn: (roots) => runtime.scans.skillsIn(roots, signal),
    ancestryOf: (sessionId) => ancestryOf(ctx, sessionId),
    async ask({ system, user, maxTokens }) {
      const reply = await call({ system, prompt: user, maxTokens, timeoutMs: options.timeoutMs, signal })
      if ('message' in reply) throw new Error(reply.message)
      return { text: reply.text, cutOff: reply.finish === 'max-tokens' }
    },
  }
}
