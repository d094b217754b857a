import type { Context } from '../shell/context.ts'

export function registerSetup(_context: Context): void {}
