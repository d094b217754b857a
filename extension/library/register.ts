import type { Context } from '../shell/context.ts'

export function registerLibrary(_context: Context): void {}
