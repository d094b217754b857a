import type { Message } from '@deepseek-ai/dsh-llm'
import type { SkillDefinition } from '@deepseek-ai/dsh-skill'
import { isSkillName } from '../../core/format/skill-name.ts'
import { isRecipe } from '../../core/recipes/inputs.ts'
import { hasRecipeInputs } from '../../core/recipes/prompt.ts'
import type { Agent, Context } from '../runtime/dsh-types.ts'
import { skillLookup, textOf } from '../runtime/dsh-versions.ts'

/** What a person typed for a turn, or added while it ran. */
export interface Prompt {
  text: string
  /** The skills that it names as `/name`. */
  named: SkillDefinition[]
  runsRecipe: boolean
  /** A recipe's inputs are in this prompt or an earlier one, and may be repeated: keep no text that comes from it. */
  isPrivate: boolean
}

export interface CurrentTurn {
  number: number
  /** The latest one. A turn that DSH starts by itself has none. */
  prompt: Promise<Prompt> | undefined
}

const turns = new WeakMap<Agent, CurrentTurn>()
const privacy = new WeakMap<Agent, Promise<boolean>>()

export function currentTurn(agent: Agent): CurrentTurn | undefined {
  return turns.get(agent)
}

/** Whether the session has run a recipe, also before it was resumed. A subagent may be handed its parent's inputs. */
export function isPrivate(ctx: Context, agent: Agent): Promise<boolean> {
  const { parentSession } = agent.session.header
  const parent = parentSession && ctx.agents.get(parentSession)
  const answer =
    privacy.get(agent) ??
    readPrompt(ctx, agent, agent.session.deriveMessages())
      .then(async ({ runsRecipe }) => runsRecipe || (parent ? await isPrivate(ctx, parent) : false))
      .catch(() => true)
  privacy.set(agent, answer)
  return answer
}

/** Call for each message that a step claims. This is before the prompt is assembled, and before the session's log has it. */
export function followPrompt(ctx: Context, agent: Agent, message: Message, number: number): void {
  const turn = turns.get(agent)?.number === number ? turns.get(agent)! : { number, prompt: undefined }
  turns.set(agent, turn)
  if (message.source.kind !== 'user') return
  turn.prompt = Promise.all([readPrompt(ctx, agent, [message]), isPrivate(ctx, agent)]).then(([prompt, wasPrivate]) => ({
    ...prompt,
    isPrivate: wasPrivate || prompt.runsRecipe,
  }))
  privacy.set(
    agent,
    turn.prompt.then((prompt) => prompt.isPrivate),
  )
}

/** It never rejects. Where a named skill cannot be looked up, it may have been a recipe. */
async function readPrompt(ctx: Context, agent: Agent, messages: readonly Message[]): Promise<Omit<Prompt, 'isPrivate'>> {
  try {
    const text = messages
      .filter(({ source }) => source.kind === 'user')
      .map(({ content }) => textOf(content))
      .join('\n')
    const names = new Set(text.match(/(?<=(?:^|\s)\/)\S+/g)?.filter(isSkillName))
    const named: SkillDefinition[] = []
    for (const name of names) {
      const skill = await ctx.get('skills')?.get(name, await skillLookup(ctx, agent))
      if (skill?.invocation.userInvocable) named.push(skill)
    }
    return { text, named, runsRecipe: hasRecipeInputs(text) || named.some(({ metadata }) => isRecipe(metadata)) }
  } catch {
    return { text: '', named: [], runsRecipe: true }
  }
}
