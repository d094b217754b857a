import type { Message } from '@deepseek-ai/dsh-llm'
import type { SkillDefinition } from '@deepseek-ai/dsh-skill'
import { isRecipe } from '../../core/text/recipes/inputs.ts'
import { hasRecipeInputs, skillsNamedIn } from '../../core/text/recipes/prompt.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { skillLookup, textOf } from '../dsh-versions/index.ts'

/** What a person typed for a turn, or added while it ran. */
export interface Prompt {
  text: string
  /** The skills that the text names as `/name`. */
  named: SkillDefinition[]
  runsRecipe: boolean
}

export interface CurrentTurn {
  number: number
  /** The number of the session's first turn in this process. */
  followedSince: number
  /** The latest prompt. A turn that DSH starts by itself has none. */
  prompt: Promise<Prompt> | undefined
}

const turns = new WeakMap<Agent, CurrentTurn>()

export function currentTurn(agent: Agent): CurrentTurn | undefined {
  return turns.get(agent)
}

/** Call for each message that a step claims. At that point the prompt is not assembled and the message is not yet logged. */
export function followPrompt(ctx: Context, agent: Agent, message: Message, number: number): Promise<Prompt> | undefined {
  const last = turns.get(agent)
  const turn = last?.number === number ? last : { number, followedSince: last?.followedSince ?? number, prompt: undefined }
  turns.set(agent, turn)
  if (message.source.kind !== 'user') return undefined
  turn.prompt = readPrompt(ctx, agent, message)
  return turn.prompt
}

/** Never rejects. If a named skill cannot be looked up, the prompt counts as a recipe, to be safe. */
async function readPrompt(ctx: Context, agent: Agent, { content }: Message): Promise<Prompt> {
  try {
    const text = textOf(content)
    const named: SkillDefinition[] = []
    for (const name of skillsNamedIn(text)) {
      const skill = await ctx.get('skills')?.get(name, skillLookup(ctx, agent))
      if (skill?.invocation.userInvocable) named.push(skill)
    }
    return { text, named, runsRecipe: hasRecipeInputs(text) || named.some(({ metadata }) => isRecipe(metadata)) }
  } catch {
    return { text: '', named: [], runsRecipe: true }
  }
}
