import { findInAddresses } from './addresses.ts'
import { SiftedText } from './cues.ts'
import { isSecretUnder } from './judge-label.ts'
import { strengthOfName } from './secret-name.ts'
import type { Span } from './span.ts'
import { isPlaceholder, looksRandom } from './value-shape.ts'

/** Shorter values would match by chance. */
const MIN_LENGTH = 6
/** A generated value is also known by any piece this long, so that a cut or wrapped copy does not survive. */
const PIECE = 8
const MAX_PIECES = 32
/** What development set-ups use as a password, and every second command as a word. */
const STOCK_PASSWORD =
  /^(?:postgres(?:ql)?|mariadb|mongodb|elastic|minioadmin|wordpress|docker|default|example|development|testing)$/i

/** Whether a secret can be masked wherever else it stands. `postgres` cannot. */
export function isDistinctive(value: string): boolean {
  return /^\d+$/.test(value) ? value.length >= 8 : value.length >= MIN_LENGTH && !STOCK_PASSWORD.test(value)
}

function secretsOfVariable(name: string, value: string): string[] {
  const strength =
    name === 'PWD' ? undefined : (strengthOfName(name) ?? (/SECRET|PASSWORD|TOKEN|API_?KEY/.test(name) ? 'vague' : undefined))
  const inAddress = findInAddresses(new SiftedText(value)).map(({ start, end }) => value.slice(start, end))
  const isGenerated = value.length >= 16 && looksRandom(value)
  const isSecret =
    strength === 'vague'
      ? isGenerated
      : strength === 'qualified'
        ? isGenerated || isSecretUnder(strength, value)
        : strength !== undefined
  return isSecret && !isPlaceholder(value) ? [value, ...inAddress] : inAddress
}

const judgedVariables = new Map<string, { value: string; secrets: string[] }>()

/** The values of this process's secret variables, and the passwords in its addresses. They may change while it runs. */
export function environmentSecrets(): string[] {
  const secrets: string[] = []
  // `Object.entries` would look each variable up twice, and this runs for every text.
  for (const name of Object.getOwnPropertyNames(process.env)) {
    const value = process.env[name] ?? ''
    let judged = judgedVariables.get(name)
    if (judged?.value !== value) {
      const found = secretsOfVariable(name, value.trim()).filter(
        (secret) => secret.length >= MIN_LENGTH && !STOCK_PASSWORD.test(secret),
      )
      judgedVariables.set(name, (judged = { value, secrets: found }))
    }
    secrets.push(...judged.secrets)
  }
  return secrets
}

function spellings(value: string): Set<string> {
  const base64 = Buffer.from(value).toString('base64').replace(/=+$/, '')
  return new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed()), base64])
}

/** Finds the `length` characters of `value` at `offset`, and widens each find as far as the text agrees with the value. */
function findPiece(text: string, value: string, offset: number, length: number, found: Span[]): void {
  const piece = value.slice(offset, offset + length)
  for (let index = text.indexOf(piece), floor = 0; index >= 0; index = text.indexOf(piece, floor)) {
    const origin = index - offset
    let start = index
    let end = index + length
    while (start > Math.max(origin, floor) && text[start - 1] === value[start - 1 - origin]) start--
    while (end - origin < value.length && text[end] === value[end - origin]) end++
    if (end - start === value.length || (end - start >= 12 && looksRandom(text.slice(start, end)))) found.push({ start, end })
    floor = end
  }
}

/** Where the values stand in the text: as they are, escaped or encoded, and with `inPieces` also cut short. */
export function findKnownValues(text: string, values: Iterable<string>, inPieces: boolean): Span[] {
  const found: Span[] = []
  for (const value of values) {
    for (const spelling of spellings(value)) findPiece(text, spelling, 0, spelling.length, found)
    if (!inPieces || !looksRandom(value)) continue
    const last = Math.min(value.length - PIECE, PIECE * MAX_PIECES)
    for (let offset = 0; offset <= last; offset += PIECE) findPiece(text, value, offset, PIECE, found)
  }
  return found
}
