/** Longer than the pause before a held key starts to repeat. */
const KEY_REPEAT_MS = 700
let lastKeyAt = 0

/** Whether a command comes from a key that is held down, which must not decide on the candidates that open after the first. */
export function isHeldKey(argument: unknown): boolean {
  if ((argument as { byKey?: boolean } | undefined)?.byKey !== true) return false
  const previous = lastKeyAt
  lastKeyAt = Date.now()
  return lastKeyAt - previous < KEY_REPEAT_MS
}
