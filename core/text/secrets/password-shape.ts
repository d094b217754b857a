import { anyOf } from './span.ts'

const PASSWORD_CHARACTERS = /^(?![-$@#%_])[\w!@#$%^&*+?~.-]{6,28}$/
const SYMBOL = /\w[!@#$%^&]|[a-z\d]\*\w/
/** Technical names, which contain digits as passwords do. */
const TECHNICAL = anyOf(
  [
    /^(?:oauth|auth|fido|argon|bcrypt|pbkdf|sha|md|base|utf|aes|rsa|ed|x|ipv|tls|ssl|http|pkcs|wpa|saml|[hrep]s|iso|rfc|cve|soc)v?-?\d/,
    /^(?:python|node|java|ubuntu|debian|centos|win|windows|office|route|log|amd|arm|u?int|float|latin|sqlite|urllib|psycopg)\d{1,3}[a-z]{0,2}$/,
    /^v?\d[\d.,x_-]*[a-z]{0,7}$|^0x|^1password/, // a number, version, date or quantity
    /^(?:[a-z]+|\d+)(?:[-_](?=\w)[a-z]*(?:\d{1,3}[a-z]{0,2})?)+$|^[a-z]{1,2}\d{1,2}[a-z]?[-_]\w/, // web-01, k8s-prod
  ],
  'i',
)
/** A constant, a variable, a file, a host or a versioned type. */
const IDENTIFIER = /^[A-Z\d_-]+$|_.*_|\.[A-Za-z_]|\d\.\d|[a-z]V\d$|^[a-z]+(?:[A-Z][a-z]+)*(?:2|16|32|64|256)(?:[A-Z][a-z]+|FA)+$/
const SYMBOL_AS_SYNTAX = anyOf([
  /\.[A-Za-z]|@[v^~]?\d{1,2}(?:\.\w+)*$|@(?:latest|next|main|master|localhost|sha256|[\da-f]{7,40})$/, // an address or a version
  /@\w+-\w+-|^[a-z][\w.]*-[\w.-]*[#@]|^(?:PR|MR|GH|[Ii]ssue|[Bb]ug|PKCS|RFC\d*)#|#L\d/, // a package, an issue or a line
  /^[a-z][a-z\d._-]{2,}@[a-z][a-z\d-]*$/, // a user at a host
  /@[23]x/, // an image's scale
  /^\w+![$A-Z]{1,4}\d+$/, // a spreadsheet's cell
  /%[\dA-F]{2}|%%|&(?:amp|lt|gt|quot|nbsp)$|&&|\$\d\d?$|\$[A-Za-z]{7}/, // an escape, or code
])
/** Matches `user@Host`, which may also be a password with an @ in it. */
const USER_AT_HOST = /^[a-z][a-z._-]{2,}\d?@[A-Z][A-Za-z][A-Za-z\d-]*$/

export type Likeness = 'possible' | 'likely' | 'unmistakable'

/**
 * How much a word looks like a password that a person chose: `possible` for `hunter2x`, `likely` for `gr4fana!` and
 * `unmistakable` for `S3cret!x` (both cases, a digit and a symbol). A weaker likeness needs more evidence from nearby words.
 */
export function passwordLikeness(word: string): Likeness | undefined {
  if (!PASSWORD_CHARACTERS.test(word) || !/[A-Za-z]/.test(word)) return undefined
  const hasDigit = /\d/.test(word)
  if (!SYMBOL.test(word)) return hasDigit && !IDENTIFIER.test(word) && !TECHNICAL.test(word) ? 'possible' : undefined
  if (SYMBOL_AS_SYNTAX.test(word) || (word.endsWith('!') && TECHNICAL.test(word.slice(0, -1)))) return undefined
  if (USER_AT_HOST.test(word)) return hasDigit ? 'possible' : undefined
  const hasBothCases = /[a-z]/.test(word) && /[A-Z]/.test(word)
  if (!hasDigit) return hasBothCases && /[!#$%^][A-Za-z]|[a-z][A-Z].*!$/.test(word) ? 'possible' : undefined
  return hasBothCases && word.length >= 8 && !/^\w+[%$]$/.test(word) ? 'unmistakable' : 'likely'
}
