import type { Context } from '../shell/context.ts'

export function registerRecipes(_context: Context): void {}
