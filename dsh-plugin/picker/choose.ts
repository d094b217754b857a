import { toLine } from '../../core/activity/activity.ts'
import { proposePromotion } from '../../core/drafting/promotion.ts'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { maskSecrets } from '../../core/secrets/mask.ts'
import type { Agent, Context } from '../runtime/dsh-types.ts'
import { askModel, routeOf } from '../runtime/model-call.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { ancestryOf, secretsOfSession } from '../runtime/turns.ts'
import type { Prompt } from '../usage/prompt.ts'
import { type Answer, type Pick, readAnswer } from './answer.ts'
import { PICKER_INSTRUCTIONS, pickerQuestion } from './question.ts'
import type { Offered } from './shortlist.ts'

const MAX_ANSWER_TOKENS = 1024
const MAX_TASK_CHARS = 200

export interface Choice {
  agent: Agent
  turn: number
  cwd: string | undefined
  prompt: Prompt
  offered: ReadonlyMap<string, Offered>
  signal: AbortSignal | undefined
}

/** Asks the session's own model which of the offered skills the turn needs. A bad or late answer picks nothing, and is logged. */
export async function choose(ctx: Context, runtime: Runtime, choice: Choice): Promise<Pick[]> {
  const { agent, turn, prompt, offered } = choice
  const line = { sessionId: agent.id, turn }
  try {
    const { picks, claims } = await ask(ctx, runtime, choice)
    // The turn gains nothing from a promotion, so it does not wait for one.
    void runtime.guardAsync('proposing a promotion', async () => {
      if (prompt.isPrivate || claims.length === 0) return
      const task = toLine(maskSecrets(prompt.text, secretsOfSession(agent.session)), MAX_TASK_CHARS)
      const evidence = { ...line, at: new Date().toISOString(), task, cwd: choice.cwd }
      const skills = new Map([...offered].map(([id, { skill }]) => [id, skill]))
      for (const { id, reason, confidence } of claims) {
        await proposePromotion(runtime.desk, {
          id,
          reason,
          confidence,
          offered: skills,
          evidence,
          ancestryOf: (session) => ancestryOf(ctx, session),
        })
      }
    })
    if (picks.length === 0) runtime.log({ outcome: 'picked-none', ...line })
    return picks
  } catch (error) {
    if (!choice.signal?.aborted) runtime.log({ outcome: 'picker-failed', ...line, detail: messageOf(error) })
    return []
  }
}

async function ask(ctx: Context, runtime: Runtime, { agent, prompt, offered, signal }: Choice): Promise<Answer> {
  const route = routeOf(ctx, agent.session)
  if (!route) throw new Refusal('not-found', 'DSH has no model to ask.')
  const reply = await askModel(ctx, route, {
    system: PICKER_INSTRUCTIONS,
    prompt: pickerQuestion(prompt.text, offered),
    maxTokens: MAX_ANSWER_TOKENS,
    timeoutMs: runtime.options.pickerTimeoutMs,
    signal,
  })
  if (reply.finish === 'stop') return readAnswer(reply.text, offered)
  throw new Refusal('invalid', 'message' in reply ? reply.message : 'The answer was cut off.')
}
