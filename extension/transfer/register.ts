import type { Context } from '../shell/context.ts'

export function registerTransfer(context: Context): void {
  context.command('import', async (source) => (await import('./import.ts')).importSkills(context, source))
  context.command('export', async (...args) => (await import('./export.ts')).exportSkills(context, args))
}
