import { join } from 'node:path'

/** A path inside the checkout. */
export function projectPath(...segments: string[]): string {
  return join(import.meta.dirname, '../..', ...segments)
}
