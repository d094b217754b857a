import { messageOf, Refusal } from '../../core/base/refusal.ts'
import { filePromotion } from '../../core/features/learning/index.ts'
import { taskLine } from '../../core/library/activity/log-activity.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { mayStore } from '../recipes/privacy.ts'
import type { Prompt } from '../runtime/current-turn.ts'
import { mask } from '../runtime/masking.ts'
import { askModel, routeOf } from '../runtime/model-call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { ancestryOf } from '../runtime/subagents.ts'
import { type Answer, type Pick, readAnswer } from './answer.ts'
import { PICKER_INSTRUCTIONS, pickerQuestion } from './question.ts'
import type { ShortlistedSkill } from './shortlist.ts'

const MAX_ANSWER_TOKENS = 1024

export interface Choice {
  agent: Agent
  turn: number
  cwd: string | undefined
  prompt: Prompt
  offered: ReadonlyMap<string, ShortlistedSkill>
  signal: AbortSignal | undefined
}

/** Asks the session's own model which of the offered skills the turn needs. A bad or late answer picks nothing, and is logged. */
export async function choose(ctx: Context, runtime: Runtime, choice: Choice): Promise<Pick[]> {
  const line = { sessionId: choice.agent.id, turn: choice.turn }
  try {
    const { picks, claims } = await ask(ctx, runtime, choice)
    if (claims.length > 0) void runtime.guardAsync('proposing a promotion', () => proposePromotions(ctx, runtime, choice, claims))
    if (picks.length === 0) runtime.log({ outcome: 'picked-none', ...line })
    return picks
  } catch (error) {
    if (!choice.signal?.aborted) runtime.log({ outcome: 'picker-failed', ...line, detail: messageOf(error) })
    return []
  }
}

/** Waits for the turn's end, because the request is stored as evidence and must not belong to a recipe. */
async function proposePromotions(ctx: Context, runtime: Runtime, choice: Choice, claims: Answer['claims']): Promise<void> {
  const { agent, turn, cwd, prompt } = choice
  if (!(await mayStore(ctx, runtime, agent))) return
  const task = taskLine(await mask('maskSecrets', prompt.text, await runtime.secretsOf(agent.session)))
  const place = { sessionId: agent.id, turn, task }
  const shared = {
    offered: new Map([...choice.offered].map(([id, { skill }]) => [id, skill])),
    evidence: { ...place, at: new Date().toISOString(), cwd },
    ancestryOf: (sessionId: string) => ancestryOf(ctx, sessionId),
  }
  for (const { id, reason, confidence } of claims) {
    runtime.log({ ...place, ...(await filePromotion(runtime.desk, { id, reason, confidence, ...shared })) })
  }
}

async function ask(ctx: Context, runtime: Runtime, { agent, prompt, offered, signal }: Choice): Promise<Answer> {
  const route = routeOf(ctx, agent.session)
  if (!route) throw new Refusal('not-found', 'DSH has no model to ask.')
  const reply = await askModel(ctx, route, {
    system: PICKER_INSTRUCTIONS,
    prompt: pickerQuestion(await mask('maskSecrets', prompt.text), offered),
    maxTokens: MAX_ANSWER_TOKENS,
    timeoutMs: runtime.options.pickerTimeoutMs,
    signal,
  })
  if (reply.finish === 'stop') return readAnswer(reply.text, offered)
  throw new Refusal('invalid', 'message' in reply ? reply.message : 'The answer was cut off.')
}
