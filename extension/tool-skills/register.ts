import type { Context } from '../shell/context.ts'

export function registerToolSkills(_context: Context): void {}
