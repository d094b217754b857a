import { STOP_WORDS } from '../ranking/stop-words.ts'
import { findInAddresses } from './addresses.ts'
import { SiftedText } from './cues.ts'
import { isSecretUnder } from './judge-label.ts'
import { strengthOfName } from './secret-name.ts'
import { MIN_VALUE_LENGTH } from './value-finder.ts'
import { isPlaceholder, looksRandom } from './value-shape.ts'

/** A shorter value of a variable is a setting, such as a switch. */
const MIN_VARIABLE_LENGTH = 6
/** Default passwords of development set-ups. They are also ordinary words in many commands. */
const STOCK_PASSWORD =
  /^(?:postgres(?:ql)?|mariadb|mongo(?:db)?|mysql|redis|elastic|minio(?:admin)?|wordpress|docker|default|example|development|test(?:ing)?|admin|root|user|guest|demo|local|data|hash|input|text|name|args)$/i

/** Whether a secret is unusual enough to be masked everywhere it occurs. `postgres` is not. */
export function isDistinctive(value: string): boolean {
  return value.length >= MIN_VALUE_LENGTH && !STOCK_PASSWORD.test(value) && !STOP_WORDS.has(value.toLowerCase())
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

/** The values of this process's secret environment variables, and passwords in their URLs. Variables may change at any time. */
export function environmentSecrets(): string[] {
  const secrets: string[] = []
  // `Object.entries` would look each variable up twice, and this runs for every text.
  for (const name of Object.getOwnPropertyNames(process.env)) {
    const value = process.env[name] ?? ''
    let judged = judgedVariables.get(name)
    if (judged?.value !== value) {
      const found = secretsOfVariable(name, value.trim()).filter(
        (secret) => secret.length >= MIN_VARIABLE_LENGTH && !STOCK_PASSWORD.test(secret),
      )
      judgedVariables.set(name, (judged = { value, secrets: found }))
    }
    secrets.push(...judged.secrets)
  }
  return secrets
}
