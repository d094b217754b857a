import type { Context } from '../shell/context.ts'

export function registerLanguage(_context: Context): void {}
