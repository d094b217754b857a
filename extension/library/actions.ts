import { canBeInjected, candidateActions, skillActions, titleOf } from '../commands/actions.ts'
import type { Context } from '../commands/context.ts'
import type { LibraryItem } from './cards.ts'
import type { Action } from './protocol.ts'

/** A button, with the command behind it. The page can run these and nothing else. */
export interface CardAction extends Action {
  command: string
  args: unknown[]
}

function action(context: Context, name: string, ...args: unknown[]): CardAction {
  return { id: name, title: titleOf(context, name), command: `skillDesk.${name}`, args }
}

/** What the tree offers for the same row, its checkbox included. The main action comes first. */
export function actionsFor(context: Context, entry: LibraryItem): CardAction[] {
  if ('candidate' in entry) {
    return candidateActions(context.desk, entry.candidate).map((name) =>
      action(context, name, { candidateId: entry.candidate.id }),
    )
  }

  const { skill } = entry
  const names = skillActions(context.model, skill)
  if (context.model.isSelected(skill)) names.splice(1, 0, 'stopInjecting')
  else if (canBeInjected(context.model, skill)) names.splice(1, 0, 'inject')
  return names.map((name) => action(context, name, { path: skill.path }))
}

/** What an empty library offers. */
export function firstSteps(context: Context): CardAction[] {
  return [...(context.model.isConnected ? [] : ['connect']), 'newSkill', 'import'].map((name) => action(context, name))
}
