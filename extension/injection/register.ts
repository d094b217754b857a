import type { Context } from '../shell/context.ts'

export function registerInjection(_context: Context): void {}
