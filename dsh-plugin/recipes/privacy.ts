// A session is private once it has run a recipe. Later text may repeat the inputs, so no text from its prompts is stored.
import { runsAsRecipe } from '../../core/features/learning/index.ts'
import { rootOfSkill } from '../../core/library/skills/locate.ts'
import { skillAt } from '../../core/library/skills/skill.ts'
import { isRecipe } from '../../core/text/recipes/inputs.ts'
import type { Agent, Context, Session } from '../dsh-versions/dsh-types.ts'
import { currentTurn } from '../runtime/current-turn.ts'
import type { Runtime, SkillLoad } from '../runtime/runtime.ts'
import { ancestryOf, busySubagentsOf, withParents } from '../runtime/subagents.ts'
import { readLogBefore } from '../runtime/turns.ts'
import { findRecipeTurns } from './recipe-turns.ts'

/** The numbers of the turns that this process saw run a recipe. */
const recipeTurns = new WeakMap<Session, Set<number | undefined>>()
const hadRecipeBefore = new WeakMap<Session, Promise<boolean>>()

/** Also marks the turns of the agent's parents, because a subagent's inputs come from them. */
export function noteRecipe(ctx: Context, agent: Agent): void {
  for (const each of withParents(ctx, agent)) {
    recipeTurns.set(each.session, new Set(recipeTurns.get(each.session)).add(currentTurn(each)?.number))
  }
}

export async function noteIfRecipe(ctx: Context, { desk }: Runtime, { agent, path, metadata }: SkillLoad): Promise<void> {
  const file = path === undefined ? undefined : skillAt(path, rootOfSkill(desk, path))
  if (file ? await runsAsRecipe(desk, file) : isRecipe(metadata)) noteRecipe(ctx, agent)
}

export function ranRecipe(session: Session, turn: number): boolean {
  return recipeTurns.get(session)?.has(turn) === true
}

/** A false result is not final: the model may still load a recipe in the current turn. */
export async function isPrivate(ctx: Context, runtime: Runtime, agent: Agent): Promise<boolean> {
  await currentTurn(agent)?.prompt
  const { session } = agent
  if (recipeTurns.has(session)) return true
  const answer = hadRecipeBefore.get(session) ?? searchLog(ctx, runtime, agent).catch(() => true)
  hadRecipeBefore.set(session, answer)
  return answer
}

/** Waits for the current turn and its subagents to end, then returns whether text from the prompt may be stored. */
export async function mayStore(ctx: Context, runtime: Runtime, agent: Agent): Promise<boolean> {
  await runtime.endOfTurn(agent.session)
  await Promise.all(busySubagentsOf(ctx, agent).map((subagent) => subagent.whenIdle()))
  return !(await isPrivate(ctx, runtime, agent))
}

/** Searches for a recipe in the turns that this process did not see, from before a resume or a fork. */
async function searchLog(ctx: Context, runtime: Runtime, agent: Agent): Promise<boolean> {
  const { session } = agent
  const followedSince = currentTurn(agent)?.followedSince ?? Infinity
  const { turns } = await readLogBefore(session, followedSince)
  return (await findRecipeTurns(runtime, session.id, turns, () => ancestryOf(ctx, session.id))).size > 0
}
