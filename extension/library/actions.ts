import type { UseOutcome } from '../../core/library/activity/use-outcomes.ts'
import { canBeInjected, candidateActions, skillActions, titleOf } from '../commands/actions.ts'
import type { Context } from '../commands/context.ts'
import type { LibraryItem } from './cards.ts'
import type { Action } from './protocol.ts'

/** A button and its command. The page can run only these commands. */
export interface CardAction extends Action {
  command: string
  args: unknown[]
}

function action(context: Context, name: string, ...args: unknown[]): CardAction {
  return { id: name, title: titleOf(context, name), command: `skillDesk.${name}`, args }
}

/** The same actions that the tree offers for this item, including its checkbox. The main action comes first. */
export function actionsFor(context: Context, item: LibraryItem): CardAction[] {
  if ('candidate' in item) {
    return candidateActions(context.desk, item.candidate).map((name) => action(context, name, { candidateId: item.candidate.id }))
  }

  const { skill } = item
  const names = skillActions(context.model, skill)
  if (context.model.isSelected(skill)) names.splice(1, 0, 'stopInjecting')
  else if (canBeInjected(context.model, skill)) names.splice(1, 0, 'inject')
  return names.map((name) => action(context, name, { path: skill.path }))
}

/** What an empty library offers. */
export function firstSteps(context: Context): CardAction[] {
  return [...(context.model.isConnected ? [] : ['connect']), 'newSkill', 'import'].map((name) => action(context, name))
}

/** The actions of the points in a skill's chart. */
export function useActionsFor({ model }: Context, { card }: LibraryItem): CardAction[] {
  return (model.outcomes.get(card.id) ?? []).map((use) => ({
    id: actionIdOf(use),
    title: '',
    command: 'skillDesk.showTurnOfUse',
    args: [use],
  }))
}

export function actionIdOf({ sessionId, turn }: UseOutcome): string {
  return `turn ${turn} of ${sessionId}`
}
