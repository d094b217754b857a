import { STOP_WORDS } from '../ranking/stop-words.ts'
import type { Value } from './read-value.ts'
import type { NameStrength } from './secret-name.ts'
import { isHashOrUuid, looksChosen, looksRandom } from './value-shape.ts'

export interface Label {
  name: string
  /** `pointed` is a vague name in a context that suggests a credential, as in `?key=`. */
  strength: NameStrength | 'pointed'
  /** What stands between the name and the value. */
  link: string
  /** Whether the link is an assignment, and not only a hint of one. */
  certain: boolean
}

const CODE = /^[(!&*]{0,2}[A-Za-z_$]{1,60}(?:\d\d?)?(?:(?:\??\.|::|->)[A-Za-z_]|[([<](?:$|[A-Za-z_"'\]){$])|\(\d+\))|^[[{(]/
const CODE_GOES_ON = /^(?: ?[,)}]| [\w([|?=+-])/
const VARIABLE =
  /^(?!my|super)[a-z_][A-Za-z_.-]{0,40}?(?:[Pp]ass|[Pp]wd|[Ss]ecret|[Tt]oken|[Kk]ey|[Cc]red|[Hh]ash)[A-Za-z_]*$|^(?:pass|secret|token|hash)\w*$/
const SENTENCE_WORD = /\b(?:the|an?|of|for|to|is|in|or|and|with|from|if|be|not|must|use|your|npm|npx|node|python|docker|make)\b/i
const SAID_OF_A_PASSWORD =
  /(?:ed|ing|ble|ive|ent|ry|al)$|^(?:wrong|(?:in)?correct|(?:in)?valid|weak|strong|blank|secure|safe|long|short|fine|known|unknown|shown|stale|right|reset|given|plain|ready|fresh|bogus|found|taken|built|exact|clear)$/

/** Longer than the words of prose and settings. */
const WORDS_RUN_TOGETHER = /^[a-z]{17,}$/i

function isSaidOfAPassword(word: string): boolean {
  return SAID_OF_A_PASSWORD.test(word) || STOP_WORDS.has(word)
}

export function isSentence(value: string): boolean {
  return value.includes(' ') && !/\d/.test(value) && (SENTENCE_WORD.test(value) || /^[A-Z].*\.$/.test(value))
}

function isGenerated(value: string): boolean {
  return value.length >= 16 && looksRandom(value) && /^[\w+/=%.:~-]+$/.test(value) && !/\.[a-z]{2,4}$/.test(value)
}

/** Whether a value under a name of this strength is secret. Quoted lowercase words count as a passphrase. */
export function isSecretUnder(strength: Label['strength'], value: string, quoted = false): boolean {
  if (
    quoted &&
    (strength === 'password' || strength === 'credential') &&
    /^[a-z]+(?: [a-z]+)+$/.test(value.slice(0, 200).trimEnd())
  )
    return true
  if (strength === 'password') return value.length >= 3 && !isSentence(value)
  if (strength === 'qualified') {
    return isGenerated(value) || WORDS_RUN_TOGETHER.test(value) || (looksChosen(value) && /^[A-Za-z][^\s:/.]{7,}$/.test(value))
  }
  if (strength === 'credential') return /^[!-~]{6}/.test(value) && !isSentence(value) && !/^https?:|^[\d.,_]{1,11}$/.test(value)
  return isGenerated(value) && (strength === 'pointed' || !isHashOrUuid(value))
}

function isSecretByHint({ name, strength, link }: Label, value: Value, following: string): boolean {
  const isFallback = strength === 'credential' && value.quoted && !value.text.includes(' ') && /\|\||\?\?| or /.test(link)
  if (strength !== 'password') return (isFallback || isGenerated(value.text)) && isSecretUnder(strength, value.text)
  if (WORDS_RUN_TOGETHER.test(value.text) && !VARIABLE.test(value.text)) return true
  if (looksChosen(value.text)) return !/^[\d.-]{1,5}\D|^https?:/.test(value.text) || looksRandom(value.text)
  if (!link.endsWith(' is ')) return value.quoted && (link === ' ' ? /^password$/i : /(?:set|with)_?password$/i).test(name)
  return (
    value.quoted ||
    /^[a-z]{3,}(?:-[a-z]{3,}){2,}$/.test(value.text) ||
    (/^(?=.*\d)(?:[a-z\d]{5}|\d{4})$/i.test(value.text) && !/^\d+[a-z]+$/.test(value.text)) ||
    (/^[a-z]{5,}$/.test(value.text) && !isSaidOfAPassword(value.text) && !CODE_GOES_ON.test(following.replace(',', '')))
  )
}

/** Whether the value is a secret, and not code or prose about a secret. `following` is the text right after the value. */
export function isSecret(label: Label, value: Value, following: string): boolean {
  const { name, strength, link } = label
  if (/^\s/.test(value.text)) return false
  const isSetting = (link === '=' && /^[A-Z\d_]+$/.test(name)) || name.startsWith('-')
  const isCode = !value.quoted && CODE.test(value.text) && !looksRandom(value.text.split(/[([]/, 1)[0]!)
  if (isCode && (!isSetting || /[([][^)\]]*[)\]]?$|env|^[a-z]+\.[A-Z_]+$/.test(value.text.slice(0, 200)))) return false
  if (!label.certain) return isSecretByHint(label, value, following)
  if (/^signature$/i.test(name) && link === '=') return isGenerated(value.text)
  if (!value.quoted && !isSetting && !looksChosen(value.text)) {
    // In `password=word dbname=app` it is a connection string or a command that goes on.
    if (VARIABLE.test(value.text) || (CODE_GOES_ON.test(following) && !(link === '=' && /^ [\w-]/.test(following)))) return false
    if (strength === 'credential' && link !== '=' && value.text.length < 12) return false
  }
  return isSecretUnder(strength, value.text, value.quoted)
}
