import type { Context } from '../shell/context.ts'

export function registerSearch(context: Context): void {
  context.command('search', async (query) => {
    const { showSearch } = await import('./quick-pick.ts')
    await showSearch(context, typeof query === 'string' ? query : '')
  })
}
