import type { Context } from '../shell/context.ts'

export function registerTransfer(_context: Context): void {}
