import { type Drafter, refundCall, spendCall } from '../../core/features/learning/index.ts'
import type { Activity } from '../../core/library/activity/activity.ts'
import type { Options } from '../../core/library/options/options.ts'
import { maskSecrets, prepareToMask } from '../../core/text/secrets/mask.ts'
import type { Context } from '../dsh-versions/dsh-types.ts'
import type { Route } from '../dsh-versions/index.ts'
import { askModel, type ModelCall, type ModelFailure, type ModelReply, routeOf } from '../runtime/model-call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { ancestryOf } from '../runtime/subagents.ts'
import { askEndpoint } from './endpoint.ts'

export interface JobContext {
  ctx: Context
  runtime: Runtime
  signal: AbortSignal
  /** Throws if no new model call may start. */
  beforeCall(this: void): void
  /** The daily allowance that the job's calls count against. `asked` jobs count against none. */
  payer: 'asked' | 'attended' | 'unattended'
  /** Added to each of the job's lines in the activity log. */
  place: Pick<Activity, 'sessionId' | 'turn' | 'task' | 'cwd' | 'skills'>
  /** The secrets that the session revealed, if this process has read them. They are also masked in the model's reply. */
  secrets: string[]
}

export class ModelError extends Error {
  readonly failure: ModelFailure

  constructor(failure: ModelFailure) {
    super(failure.message)
    this.failure = failure
  }
}

/** The endpoint's key is a secret whatever its variable is called. */
export function knownSecrets({ endpoint }: Options): string[] {
  const key = endpoint?.apiKeyEnv === undefined ? undefined : process.env[endpoint.apiKeyEnv]?.trim()
  return key ? [key] : []
}

/** Returns the job's secrets plus the endpoint's key. The same array is reused, so masking indexes it only once. */
export function secretsOfJob(job: JobContext): string[] {
  const missing = knownSecrets(job.runtime.options).filter((secret) => !job.secrets.includes(secret))
  if (missing.length > 0) job.secrets = [...missing, ...job.secrets]
  return job.secrets
}

/** Uses the `model` option, else the session's model, else DSH's default. Falls back to the endpoint, if set, on failure. */
export async function drafterFor(job: JobContext, sessionRoute: Route | undefined): Promise<Drafter> {
  const { ctx, runtime, signal, beforeCall, payer, place } = job
  const { desk, options } = runtime
  const route = options.model ?? sessionRoute ?? routeOf(ctx)
  const secrets = secretsOfJob(job)
  await prepareToMask(secrets)
  const unattended = payer === 'unattended'
  let fallback: Options['endpoint']

  const paid = async (ask: () => Promise<ModelReply>): Promise<ModelReply> => {
    beforeCall()
    if (payer !== 'asked') await spendCall(desk, options, unattended)
    const reply = await ask()
    if (payer !== 'asked' && reply.finish === 'no-route') await refundCall(desk, unattended)
    return reply
  }
  const call = async (request: ModelCall): Promise<ModelReply> => {
    const endpoint = fallback
    if (endpoint) return paid(() => askEndpoint(endpoint, request))
    const reply: ModelReply = route
      ? await paid(() => askModel(ctx, route, request))
      : { finish: 'error', message: 'DSH has no default model.' }
    if (!options.endpoint || !('message' in reply) || reply.finish === 'aborted') return reply
    runtime.log({ ...place, outcome: 'endpoint-used', detail: maskSecrets(reply.message, secrets) })
    fallback = options.endpoint
    return call(request)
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
      // Only a session's route is known to work in some DSH and is worth waiting for. Any other route may be set up nowhere.
      if (reply.finish === 'no-route' && route !== sessionRoute) throw new Error(reply.message)
      if ('message' in reply) throw new ModelError(reply)
      return { text: reply.text, cutOff: reply.finish === 'max-tokens' }
    },
  }
}
