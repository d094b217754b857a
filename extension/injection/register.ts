import { canBeInjected } from '../commands/actions.ts'
import type { Context } from '../commands/context.ts'
import { skillsFrom } from '../commands/subject.ts'
import { showLenses } from './lenses.ts'
import { showNotices } from './notices.ts'
import { registerPreview } from './preview.ts'
import { chooseInjected } from './quick-pick.ts'
import { registerChangeReview } from './review-change.ts'
import { injectionOf } from './state.ts'
import { showStatusItem } from './status-item.ts'
import { chooseMode, setInjected } from './toggle.ts'

export function registerInjection(context: Context): void {
  const injection = injectionOf(context)
  showStatusItem(context)
  showLenses(context)
  showNotices(context)
  registerPreview(context)
  registerChangeReview(context)
  context.command('chooseInjected', () => chooseInjected(context))
  context.command('chooseMode', () => chooseMode(context))
  context.command('inject', async (...args) => {
    const skills = await skillsFrom(
      context,
      args,
      (skill) => canBeInjected(context.model, skill) && !injection.skillAt(skill.path),
    )
    await setInjected(context, skills, true)
  })
  context.command('stopInjecting', async (...args) => {
    await setInjected(context, await skillsFrom(context, args, ({ path }) => injection.skillAt(path) !== undefined), false)
  })
  // The tree's checkboxes call this command with their new state.
  context.command('setInjected', async (subject, all, isInjected) =>
    setInjected(context, await skillsFrom(context, [subject, all]), isInjected === true),
  )
}
