import type { Context } from '../shell/context.ts'

export function registerRecipes(context: Context): void {
  context.command('useSkill', async (clicked) => (await import('./use-skill.ts')).useSkill(context, clicked))
}
