import { anyOf } from './span.ts'

/**
 * What a name says about its value. Under a `password` name any value is secret. Under a `credential` name anything but words is
 * secret. Under a `vague` name, such as `key`, the value must look generated and not be a hash or UUID. A `qualified` name has
 * more after its secret word, as in `TOKEN_GITHUB`, and its value must not look like an ordinary setting.
 */
export type NameStrength = 'password' | 'credential' | 'qualified' | 'vague'

const PASSWORD = anyOf([
  /pass(?:word|wd|phrase|code)$/,
  /(?:^|_|db|require|store|key|ssh)pass$/,
  /(?:^|_)(?:pwd?|psk|mnemonic|seed_phrase)$/,
  /masterauth$/,
  /(?:access|authorization|auth|recovery|pin)_code$/,
  /(?:card|sim|user|admin|unlock|token)_pin$/,
  /密码|密碼|口令|授权码|提取码|助记词/,
])
const CREDENTIAL = anyOf([
  /(?:secret|token|credentials?|_pat|(?:^|_)auth(?:_users)?)$/,
  /(?:api|app|access|secret|private|account|auth|master|license|signing|encryption|subscription|client|admin|service|role|unseal)_?key(?:_data|_base)?$/,
  /密钥|秘钥|密鑰|金鑰|私钥|令牌|凭证|凭据/,
])
const VAGUE = /(?:^|_)(?:keys?|salt|sig|signature|sk|secret_id|session(?:_?id)?|sid)$|sessid$|sessionid$/
const HARMLESS = anyOf([
  /(?:^|_)(?:public|pub|publishable|cache|primary|foreign|partition|sort|idempotency|object|s3|gpg|host)_key$/,
  /(?:page|next|continuation|public_key)_token$/,
  /^oldpwd$/,
])
const QUALIFIED = /(?:^|_)(?:PASSWORD|PASSWD|SECRET|TOKEN|API_?KEY|(?:ACCESS|PRIVATE)_KEY)(?:_[A-Z\d]+)+$/
/** Endings of names for settings about a secret, such as `TOKEN_FILE`. */
const ABOUT = /_(?:ID|NAME|FILE|PATH|DIR|UR[LI]|ENDPOINT|ARN|ADDRESS|HASH|SHA\d*|TYPE|HEADER|ALGORITHM|VERSION|AT|DATE|EXPIR\w+)$/
const PLURAL = /(?:password|secret|token|(?:api|access)_?key)s$/
/** A numbered or per-stage copy of a name: `API_KEY_2`, `DB_PASSWORD_PROD`. */
const VARIANT = /(?:_?\d{1,2}|_(?:prod|production|dev|test|staging|live|old|new|backup|value|b64|base64|confirm|confirmation))$/

/** A pattern for the keys of plain settings among secrets. Masking a value like `orders` would hide it in the whole turn. */
export const SETTING_NAME = String.raw`[\w.-]{0,40}(?:user|name|host|port|database|schema|region|bucket|namespace|environment)`

/** A cache, because the same few names occur often. */
const judged = new Map<string, NameStrength | undefined>()
const MAX_JUDGED = 4096

export function strengthOfName(name: string): NameStrength | undefined {
  if (judged.has(name)) return judged.get(name)
  if (judged.size === MAX_JUDGED) judged.clear()
  const strength = judgeName(name)
  // A copy, since a slice would keep the whole text in memory.
  judged.set(structuredClone(name), strength)
  return strength
}

function judgeName(name: string): NameStrength | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[-. ]/g, '_')
    .replace(VARIANT, '')
  if (HARMLESS.test(words)) return undefined
  // In lower case, "pin" is mostly a verb.
  if (PASSWORD.test(words) || name === 'PIN') return 'password'
  if (CREDENTIAL.test(words) || /^[A-Z\d_]+_(?:KEYS?|SK|SALT)(?:_\d+)?$/.test(name)) return 'credential'
  if (PLURAL.test(words) || (QUALIFIED.test(name) && !ABOUT.test(name))) return 'qualified'
  return VAGUE.test(words) ? 'vague' : undefined
}
