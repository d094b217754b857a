import type { Context } from '../shell/context.ts'

export function registerSearch(_context: Context): void {}
