import { existsSync } from 'node:fs'
import { hashOf } from '../../core/base/hash.ts'
import { runsAsRecipe } from '../../core/features/learning/index.ts'
import { readActivity } from '../../core/library/activity/activity.ts'
import { loadedNames } from '../../core/library/sessions/tool-calls.ts'
import type { Turn } from '../../core/library/sessions/turn.ts'
import { type Desk, statePath } from '../../core/store/desk.ts'
import { writeState } from '../../core/store/state-file.ts'
import { isRecipe } from '../../core/text/recipes/inputs.ts'
import { hasRecipeInputs, skillsNamedIn } from '../../core/text/recipes/prompt.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { type SkillFinder, skillFinder } from '../runtime/skill-loads.ts'

type Setting = Pick<Runtime, 'desk' | 'options'>

/** Uses only the turn's own events. A `/name` counts even if DSH never loaded the skill, as the user typed the values. */
export async function showsRecipe({ desk, options }: Setting, turn: Turn, find: SkillFinder): Promise<boolean> {
  if (hasRecipeInputs(turn.request)) return true
  const named = await Promise.all(skillsNamedIn(turn.request).map(find))
  if (named.some((skill) => isRecipe(skill?.fields?.metadata))) return true
  const loaded = await Promise.all(loadedNames(turn, options).map(find))
  for (const skill of loaded) if (skill && (await runsAsRecipe(desk, skill))) return true
  return false
}

/** A mark records what events cannot show: a subagent loaded a recipe, or a deleted skill was one. Forks share the mark. */
export function markRecipeTurns(desk: Desk, turns: Turn[]): void {
  for (const { id } of turns) if (id !== undefined) writeState(desk, markPath(desk, id), {})
}

function markPath(desk: Desk, turnId: string): string {
  return statePath(desk, 'recipe-turns', `${hashOf(turnId)}.json`)
}

/**
 * Finds the turns of a log that ran a recipe. Turns recorded by release 0.1.0 have no mark, only a line in the activity log. The
 * activity log lists a fork's first turns under the sessions in its `ancestry`.
 */
export async function findRecipeTurns(
  setting: Setting,
  sessionId: string,
  turns: Turn[],
  ancestry: () => Promise<string[]>,
): Promise<Set<Turn>> {
  const found = new Set<Turn>()
  if (turns.length === 0) return found
  const lines = readActivity(setting.desk).filter(({ outcome }) => outcome === 'recipe-turn')
  const sessions = lines.length > 0 ? await ancestry() : []
  const logged = lines.filter((line) => sessions.includes(line.sessionId ?? '')).map(({ turn }) => turn)
  const finders = new Map<string | undefined, SkillFinder>()
  for (const turn of turns) {
    const { id, number, cwd } = turn
    const find = finders.get(cwd) ?? skillFinder(setting, { id: sessionId, cwd })
    finders.set(cwd, find)
    const isMarked = logged.includes(number) || (id !== undefined && existsSync(markPath(setting.desk, id)))
    if (isMarked || (await showsRecipe(setting, turn, find))) found.add(turn)
  }
  return found
}
