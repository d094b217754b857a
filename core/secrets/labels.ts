import { readHeader } from './headers.ts'
import { readValue, secretAt, type Value } from './read-value.ts'
import { strengthOfName, type NameStrength } from './secret-name.ts'
import { atEachCue, matchAt, type Secret } from './span.ts'
import { isHashOrUuid, looksChosen, looksRandom } from './value-shape.ts'

const CUES = /pass|pwd|psk|key|secret|token|credential|auth|bearer|cookie|sess|sig|sid|mnemonic|phrase|_(?:pat|pw|sk)\b|密[码碼钥鑰]|[秘私]钥|金鑰|口令|令牌|授权码|助记词|凭[证据]/gi
const HEADER_CUE = /auth|bearer|cookie/i
const NAME_TAIL = /[\w-]{0,40}/y
const NAME_HEAD = /(?<=((?:(?:api|access|secret|private|license|seed) )?[\w.-]{0,60}))/iy

/** What ties a name to its value beyond doubt. */
const ASSIGNS = new RegExp([
  /["']?[\s,]{1,40}["']?(?:value|default)["']? ?[:=] ?/, // name: DB_PASSWORD, value: ...
  /["'`*\]]{0,3}[ \t]{0,40}(?:: ?(?:str|string) ?=|=>|[:?]=|=(?!=)|[:：](?!:))(?:\*\*(?= ))?[ \t]{0,40}(?:[|>][+-]?\r?\n[ \t]{1,40})?/,
  /[ \t]{0,2}(?:[(（][^\n)）]{1,20}[)）][:：]|(?:就?是|(?:设置?|修?改|重置)?[为為成])[:：]?)[ \t]{0,2}/,
  />(?=[^\n<]{1,300}<\/)/,
].map((part) => part.source).join('|'), 'iy')
/** What may tie them, as in prose, a table or a call; the value must then speak for itself. */
const SUGGESTS = /["'`*]{0,2}(?:(?: (?:for|of) \S{1,40}(?: \S{1,40})?)?(?: (?:is|was|to|as|now)){1,2}:? |, ?(?=["'])|\((?=["'])|[)\]]? (?:\|\||\?\?|or|===?) (?=["'])|[ \t]{1,40}\|[ \t]{1,40}|[ \t]{1,40}|(?<=[^ -~]))/y

const CODE = /^[(!&*]{0,2}[A-Za-z_$][A-Za-z_$]{0,60}(?:\d\d?)?(?:(?:\??\.|::|->)[A-Za-z_]|[([<](?:$|[A-Za-z_"'\]){$])|\(\d+\))|^[[{(]/
const NAMES_A_SECRET = /^[A-Za-z_.-]*(?:pass|pwd|secret|token|key|cred|hash)[A-Za-z_]*$/i
const MORE_WORDS = /(?: [a-z]{2,12}){2,23}(?=[ \t]{0,9}(?:[\r\n]|$))/y
const SENTENCE_WORD = /\b(?:the|an?|of|for|to|is|in|or|and|with|from|if|be|not|must|use|your|npm|npx|node|python|docker|make)\b/i

const REREAD_WINDOW = 100

interface Label { name: string; strength: NameStrength; link: string; certain: boolean }

/** Whether a value under a name of this strength is secret, when nothing else is known of it. */
export function isSecretUnder(strength: NameStrength, value: string): boolean {
  if (strength === 'password') return value.length >= 3 && !(value.includes(' ') && SENTENCE_WORD.test(value) && !/\d/.test(value))
  if (/^https?:/.test(value)) return false
  if (strength === 'credential') return looksChosen(value) && !/^[\d.,_]{1,11}$/.test(value) || /^[!-~]{12,}/.test(value) && !isName(value)
  return value.length >= 16 && looksRandom(value) && /^[\w+/=%.:~-]+$/.test(value) && !isHashOrUuid(value) && !/\.[a-z]{2,4}$/.test(value)
}

function isName(value: string): boolean {
  return /^[a-z]{1,12}(?:[-_./:][a-z]{1,12}){1,9}$/.test(value)
}

function isSecret({ name, strength, link, certain }: Label, value: Value, following: string): boolean {
  if (/^\s/.test(value.text)) return false
  const isSetting = link === '=' && /^[A-Z\d_]+$/.test(name) || name.startsWith('-')
  if (!value.quoted && CODE.test(value.text) && !looksRandom(value.text.split(/[([]/)[0]!)) {
    if (!isSetting || /[([]|env|^[a-z]+\.[A-Z_]+$/.test(value.text)) return false
  }
  if (!certain) {
    const isGenerated = value.text.length >= 16 && looksRandom(value.text) && /^[\w+/=.~-]+$/.test(value.text)
    if (strength !== 'password') return isGenerated && isSecretUnder(/key$/i.test(name) ? strength : 'vague', value.text)
    return looksChosen(value.text) && !/^[\d.-]{1,5}\D|^https?:/.test(value.text) || value.quoted && /^PASSWORD$/.test(name) && link === ' '
  }
  if (strength === 'vague') return isSecretUnder(name.startsWith('?') && value.text.length >= 16 ? 'credential' : 'vague', value.text)
  if (isSetting && strength === 'credential' && /^[!-~]{8,}$/.test(value.text) && /(?:SECRET|TOKEN|API_?KEY)$/.test(name)) return true
  const isBareWord = !value.quoted && !isSetting && !looksChosen(value.text)
  if (isBareWord && (NAMES_A_SECRET.test(value.text) && !/^[a-z]{12,}$/.test(value.text) || /^(?: ?[,)}]| [\w(|?=+-])/.test(following))) return false
  return isSecretUnder(strength, value.text)
}

function readLabel(text: string, cueStart: number, nameEnd: number): Label | undefined {
  const assignment = matchAt(ASSIGNS, text, nameEnd)?.[0]
  const link = assignment ?? matchAt(SUGGESTS, text, nameEnd)?.[0]
  if (link === undefined) return undefined
  const nameStart = cueStart - matchAt(NAME_HEAD, text, cueStart)![1]!.length
  const name = text.slice(nameStart, nameEnd)
  const strength = strengthOfName(name)
  if (!strength) return undefined
  const isFlag = /^--?[a-z]/i.test(name) && link === ' ' && text[nameEnd + 1] !== '-'
  const inQuery = /[?&]/.test(text.charAt(nameStart - 1))
  return { name: inQuery ? `?${name}` : name, strength, link, certain: assignment !== undefined || isFlag }
}

/** A passphrase may be several bare words. */
function withMoreWords(text: string, value: Value): Value {
  const words = !value.quoted && /^[a-z]+$/.test(value.text) && matchAt(MORE_WORDS, text, value.end)?.[0]
  if (!words || SENTENCE_WORD.test(value.text + words)) return value
  return { ...value, end: value.end + words.length, text: value.text + words }
}

/** Values that a name gives away: in `.env` lines, flags, headers, JSON, YAML, XML, code and prose, in English and Chinese. */
export function findLabelled(text: string): Secret[] {
  const found: Secret[] = []
  let readUpTo = 0
  atEachCue(CUES, text, (cue, cueEnd) => {
    const nameEnd = cue[0].charCodeAt(0) > 0x7f ? cueEnd : cueEnd + matchAt(NAME_TAIL, text, cueEnd)![0].length
    const header = HEADER_CUE.test(cue[0]) && readHeader(text, cue.index, found)
    if (header) return header
    const label = readLabel(text, cue.index, nameEnd)
    if (!label) return nameEnd
    const valueStart = nameEnd + label.link.length
    // A name may stand inside a value that proved harmless; reading only a window there keeps the scan linear.
    let value = readValue(valueStart < readUpTo ? text.slice(0, valueStart + REREAD_WINDOW) : text, valueStart)
    readUpTo = Math.max(readUpTo, value.end)
    if (label.strength === 'password' && label.certain) value = withMoreWords(text, value)
    if (!isSecret(label, value, text.slice(value.end, value.end + 2))) return nameEnd
    if (value.end === valueStart + REREAD_WINDOW) value.end = readUpTo
    const secrets = secretAt(text, value, label.strength === 'password' ? 'password' : 'token')
    found.push(...secrets.map((secret) => ({ ...secret, doubtful: secret.doubtful || label.strength === 'vague' || !label.certain })))
    return secrets.length > 0 ? value.end : nameEnd
  })
  return found
}
