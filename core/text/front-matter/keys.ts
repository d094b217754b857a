export const FLAG_KEYS = ['disable-model-invocation', 'user-invocable'] as const
const DSH_KEYS = ['name', 'description', 'whenToUse', ...FLAG_KEYS, 'metadata'] as const

type FlagKey = (typeof FLAG_KEYS)[number]
export type DshKey = (typeof DSH_KEYS)[number]

/** Keys that make DSH drop a skill, with the key that took each one's place. */
export const LEGACY_KEYS: Record<string, { successor: FlagKey; inverted: boolean }> = {
  disableModelInvocation: { successor: 'disable-model-invocation', inverted: false },
  modelInvocable: { successor: 'disable-model-invocation', inverted: true },
  userInvocable: { successor: 'user-invocable', inverted: false },
}

const DSH_KEY_LETTERS = DSH_KEYS.map(lettersOf)
const OTHER_AGENTS_KEYS = ['allowed-tools', 'argument-hint', 'author', 'compatibility', 'license', 'model', 'tags', 'version']

/** Tells a misplaced key from prose that happens to hold a colon. */
export function isWellKnownKey(key: string): boolean {
  return (DSH_KEYS as readonly string[]).includes(key) || OTHER_AGENTS_KEYS.includes(key)
}

/** Keys whose value is a sentence, in which a colon or a `#` is most likely meant as text. */
export function isProseKey(key: string | undefined): boolean {
  return key === 'description' || key === 'whenToUse'
}

/** The DSH key that `written` was probably meant to be: another spelling of it, or one typo away. */
export function intendedKey(written: string): DshKey | undefined {
  if ((DSH_KEYS as readonly string[]).includes(written) || Object.hasOwn(LEGACY_KEYS, written)) return undefined
  const letters = lettersOf(written)
  return DSH_KEYS[DSH_KEY_LETTERS.findIndex((word) => isSameWord(letters, word))]
}

function isSameWord(written: string, word: string): boolean {
  // One letter turns a short word into another real word: name, game.
  return written === word || (word.length >= 7 && isOneTypoApart(written, word))
}

function lettersOf(key: string): string {
  return key.toLowerCase().replace(/[-_.\s\u200b-\u200f\u2060]/g, '')
}

function isOneTypoApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false
  let index = 0
  while (index < a.length && a[index] === b[index]) index++
  const restsMatch = (skipA: number, skipB: number): boolean => a.slice(index + skipA) === b.slice(index + skipB)
  const swapped = a[index] === b[index + 1] && a[index + 1] === b[index] && restsMatch(2, 2)
  return swapped || restsMatch(1, 1) || restsMatch(1, 0) || restsMatch(0, 1)
}
