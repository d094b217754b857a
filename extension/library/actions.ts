import { canBeInjected, candidateActions, isInjected, skillActions, titleOf } from '../shell/actions.ts'
import type { Context } from '../shell/context.ts'
import type { Entry } from './cards.ts'
import type { Action } from './protocol.ts'

/** A button, with the command behind it. The page can run these and nothing else. */
export interface Offer extends Action {
  command: string
  args: unknown[]
}

function offer(context: Context, name: string, ...args: unknown[]): Offer {
  return { id: name, title: titleOf(context, name), command: `skillDesk.${name}`, args }
}

/** What the tree offers for the same row, its checkbox included. The main action comes first. */
export function offersFor(context: Context, entry: Entry): Offer[] {
  if ('candidate' in entry) {
    return candidateActions(context.desk, entry.candidate).map((name) =>
      offer(context, name, { candidateId: entry.candidate.id }),
    )
  }

  const { skill } = entry
  const names = skillActions(context.model, skill)
  if (isInjected(context.model, skill)) names.splice(1, 0, 'stopInjecting')
  else if (canBeInjected(context.model, skill)) names.splice(1, 0, 'inject')
  return names.map((name) => offer(context, name, { path: skill.path }))
}

/** What an empty library offers. */
export function firstSteps(context: Context): Offer[] {
  return [...(context.model.isConnected ? [] : ['connect']), 'newSkill', 'import'].map((name) => offer(context, name))
}
