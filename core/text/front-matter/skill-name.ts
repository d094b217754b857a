import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'

/** DSH's grammar of a name, to build other patterns from. */
export const SKILL_NAME_PATTERN = '[a-z0-9]+(?:-[a-z0-9]+)*'

const SKILL_NAME = new RegExp(`^${SKILL_NAME_PATTERN}$`)
const MAX_SLUG_LENGTH = 64

export function isSkillName(name: string): boolean {
  return SKILL_NAME.test(name)
}

/** What is wrong with a name that a person typed, if anything. */
export function faultOfName(name: string): string | undefined {
  return isSkillName(name) ? undefined : t('"{0}" is not a skill name: use lowercase letters, digits and single hyphens.', name)
}

export function requireSkillName(name: string): void {
  const fault = faultOfName(name)
  if (fault) throw new Refusal('invalid', fault)
}

/** Always a valid name. Text without a Latin letter or a digit, such as 周报, gives `skill-` and a digest of it. */
export function slugify(text: string): string {
  return latinSlug(text) || `skill-${digest(text)}`
}

/** The replacement for a bad or missing name: the folder's name if that is valid, or else a slug. */
export function properName(written: string | undefined, folderName: string | undefined): string | undefined {
  if (folderName !== undefined && isSkillName(folderName)) return folderName
  const sources = [written, folderName].filter((source) => source?.trim()) as string[]
  const source = sources.find(latinSlug) ?? sources[0]
  return source === undefined ? undefined : slugify(source)
}

function latinSlug(text: string): string {
  // Only an identifier is split at its capitals: GitHub and iOS are one word each.
  const words = /^[a-z]{2}\w*$/.test(text) ? text.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, '-') : text
  return words
    .normalize('NFKD')
    .replace(/[\p{M}'’]/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, MAX_SLUG_LENGTH)
    .replace(/^-|-$/g, '')
}

function digest(text: string): string {
  let hash = 0
  for (const character of text) hash = (Math.imul(hash, 65_599) + character.codePointAt(0)!) >>> 0
  return hash.toString(36)
}
