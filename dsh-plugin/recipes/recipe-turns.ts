import { readActivity } from '../../core/activity/activity.ts'
import { runsAsRecipe } from '../../core/recipes/drafted-inputs.ts'
import { isRecipe } from '../../core/recipes/inputs.ts'
import { hasRecipeInputs, skillsNamedIn } from '../../core/recipes/prompt.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { Turn } from '../runtime/turns.ts'
import { loadedNames, type SessionPlace, type SkillFinder, skillFinder } from '../usage/skill-loads.ts'

type Setting = Pick<Runtime, 'desk' | 'options'>

/** Judges by the turn's own events. A `/name` counts even where DSH never got to load the skill, since the person has typed the values. */
export async function showsRecipe({ desk, options }: Setting, turn: Turn, find: SkillFinder): Promise<boolean> {
  if (hasRecipeInputs(turn.request)) return true
  const named = await Promise.all(skillsNamedIn(turn.request).map(find))
  if (named.some((skill) => isRecipe(skill?.fields?.metadata))) return true
  const loaded = await Promise.all(loadedNames(turn, options).map(find))
  return loaded.some((skill) => skill && runsAsRecipe(desk, skill))
}

/**
 * Those of a log's turns that ran a recipe. Our own log adds what its events cannot show: a subagent's load, or a recipe since
 * deleted. It has a fork's first turns under the sessions of its `ancestry`.
 */
export async function findRecipeTurns(
  setting: Setting,
  place: SessionPlace,
  turns: Turn[],
  ancestry: string[],
): Promise<Set<Turn>> {
  const found = new Set<Turn>()
  if (turns.length === 0) return found
  const logged = readActivity(setting.desk).filter(
    ({ outcome, sessionId = '' }) => outcome === 'recipe-turn' && ancestry.includes(sessionId),
  )
  const find = skillFinder(setting, place)
  for (const turn of turns) {
    if (logged.some((line) => line.turn === turn.number) || (await showsRecipe(setting, turn, find))) found.add(turn)
  }
  return found
}
