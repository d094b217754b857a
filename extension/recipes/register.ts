import type { Context } from '../shell/context.ts'

export function registerRecipes(context: Context): void {
  context.command('useSkill', async (...args) => (await import('./use-skill.ts')).useSkill(context, args))
}
