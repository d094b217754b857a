import { Cues, type SiftedText } from './cues.ts'
import { readHeader } from './headers.ts'
import { isSecret, isSentence, type Label } from './judge-label.ts'
import { readValue, secretAt, type Value } from './read-value.ts'
import { strengthOfName } from './secret-name.ts'
import { anyOf, matchAt, matchesAt, type Secret } from './span.ts'

const CUES = new Cues(
  anyOf(
    [
      /pass|pwd|psk|key|secret|token|credential|auth|bearer|cookie|sess|salt|sig|sid|mnemonic|phrase|_pat\b|_pw\b|\bpw\b(?<!\W\/pw)|_sk\b|_code\b|_pin\b|\bpin(?=[=:]| is )/,
      /密[码碼钥鑰]|[秘私]钥|金鑰|口令|令牌|授权码|提取码|助记词|凭[证据]/,
    ],
    'i',
  ),
)
const HEADER_CUE = /auth|bearer|cookie/i
const NAME_TAIL = /[\w-]{0,40}/y
const NAME_HEAD = /(?<=((?:(?:api|access|secret|private|license|seed|unseal) )?[\w.-]{0,60}))/iy

/** Text between a name and a value that is certainly an assignment. */
const ASSIGNS = anyOf(
  [
    /(?<=\$\{\w{1,60}):[-=]/, // ${DB_PASSWORD:-default}
    /["']?[\s,]{1,40}["']?(?:value|default)["']? ?[:=] ?/, // name: DB_PASSWORD, value: ...
    /":? \{[^{}]{0,200}?\n[ \t]{0,40}(?:default {1,9}=|"value":) /, // Terraform's variables and outputs
    /<\/name>\s{0,40}<value>/,
    / (?:\d\d?|\[(?:None|\*{4,20}\w{0,4})\]): /, // Unseal Key 1: ..., or a prompt with its default
    /["'`*\]】]{0,3}[ \t]{0,40}(?:: ?(?:str|string) ?=|=>|[:?]=|[=＝](?!=)|[:：](?![:+?]))(?:\*\*(?= ))?[ \t\u3000]{0,40}(?:[|>][+-]?\r?\n[ \t]{1,40})?/,
    /】[ \t\u3000]{0,2}/,
    /[ \t]{0,2}(?:[(（][^\n)）]{1,20}[)）][:：]|(?:[就都均也还]?是|均为|(?:设置?|修?改|重置)?[为為成])[:：]?)[ \t]{0,2}/,
    />(?=[^\n<]{1,300}<\/)/,
  ],
  'iy',
)
/** Text that may link a name to a value, as in prose, a table or a call. The value must then look like a secret itself. */
const SUGGESTS = new RegExp(
  `["'\`*]{0,2}(?:${
    anyOf([
      /(?: (?:for|of|on)(?: \S{1,40}){1,4}?)?(?: (?:is|was|to|as|now)){1,2}:? /,
      / (?:\S{1,40} ){0,3}?(?:for|of)(?: \S{1,40}){1,3}?: /, // Password for admin: ...
      /(?:, ?|\(|[)\]]? (?:\|\||\?\?|or|===?) )(?=["'])/,
      /(?<=--[\w-]{1,60}) \\\r?\n[ \t]{0,40}/, // a flag at the end of a continued line
      /[ \t\u3000]{1,40}(?:\|[ \t]{1,40})?|(?<=[^ -~])/,
    ]).source
  })`,
  'y',
)
const VALUE_ON_NEXT_LINE = /\r?\n[ \t]{1,40}(?=\S{6,200}?,?(?:[\r\n]|$))(?!\S{0,200}:\s)/y

/** After a prompt's or a message's colon, the value is not indented. */
const VALUE_BELOW = /(?<=[:：] ?)(?:\r?\n){1,2}(?=[^\s:=]{6,200}(?:[\r\n]|$))/y
const LIST_START = /\[\s{0,40}(?=["'])|[ \t]{0,9}\r?\n[ \t]{0,40}- /y
const NEXT_IN_LIST = /["'],\s{0,40}(?=["'])|["']?\r?\n[ \t]{0,40}- /y

const COUNT_OF_TESTS =
  /\d{1,3}\b|\d{1,6}\W{1,9}(?:fail|skip|error|total|todo)|(?<=(?:fail|skip|error|total|tests)\w{0,4}\W{1,3}\d{1,6}\W{1,9}\w{4}\W{1,3})\d{1,6}\b/iy
const MORE_WORDS = /(?: [a-z\d]{2,12}){2,23}(?=[ \t]{0,9}(?:[\r\n]|$))/y
/** The rest of an unquoted `.env` value. A lower-case word there is a command that the setting is for. */
const MORE_OF_A_SETTING = /(?: [A-Z\d][^\s=]{0,40}){1,4}(?=[ \t]{0,9}(?:[\r\n]|$))/y
/** How much is read of a value that lies inside another. */
const REREAD_WINDOW = 100

function readLabel(text: string, cueStart: number, nameEnd: number): Label | undefined {
  const assignment = matchAt(ASSIGNS, text, nameEnd)?.[0]
  const lineBreak =
    assignment &&
    (matchAt(VALUE_ON_NEXT_LINE, text, nameEnd + assignment.length) ??
      matchAt(VALUE_BELOW, text, nameEnd + assignment.length))?.[0]
  const link = lineBreak ? assignment + lineBreak : (assignment ?? matchAt(SUGGESTS, text, nameEnd)?.[0])
  if (link === undefined) return undefined
  const nameStart = cueStart - matchAt(NAME_HEAD, text, cueStart)![1]!.length
  const name = text.slice(nameStart, nameEnd)
  const strength = strengthOfName(name)
  // Alone, "pass" is mostly a verb or a test's result.
  const isCount = (): boolean => matchesAt(COUNT_OF_TESTS, text, nameEnd + link.length)
  if (!strength || (/^pass$/i.test(name) && (assignment === undefined || (name === 'PASS' && link !== '=') || isCount())))
    return undefined
  const isFlag = /^--?[a-z]/i.test(name) && /^[\s\\]+$/.test(link) && text[nameEnd + link.length] !== '-'
  const isConstant = /^[A-Z]+_[A-Z_]+$/.test(name) && /^["'],/.test(link)
  const isPrompt = strength === 'password' && /^ for (?:key|user) \S+: $/.test(link)
  // A vague name means a credential in a URL query, or in a phrase such as "my key".
  const isPointed =
    strength === 'vague' && /(?:[?&]|\b(?:my|our) |[\u4e00-\u9fff] ?)$/i.test(text.slice(Math.max(0, nameStart - 4), nameStart))
  return {
    name,
    strength: isPointed ? 'pointed' : strength,
    link,
    certain: (assignment !== undefined && !lineBreak) || isFlag || isConstant || isPrompt,
  }
}

/** A passphrase may be several bare words. */
function withMoreWords(text: string, value: Value): Value {
  if (value.quoted) return value
  const words =
    (/^[a-z]+$/.test(value.text) && matchAt(MORE_WORDS, text, value.end)?.[0]) ||
    (text[value.start - 1] === '=' && matchAt(MORE_OF_A_SETTING, text, value.end)?.[0])
  if (!words || isSentence(value.text + words)) return value
  return { ...value, end: value.end + words.length, text: value.text + words }
}

/** Reads the quoted items of a list into `found`, and returns where they end. */
function readList(text: string, index: number, label: Label, found: Secret[]): number {
  for (let start = index; ;) {
    const item = readValue(text, start)
    if (isSecret(label, item, '')) found.push(...secretAt(text, item, 'token'))
    const next = matchAt(NEXT_IN_LIST, text, item.end)
    if (!next) return item.end
    start = item.end + next[0].length
  }
}

/** Finds secrets by their labels: in `.env` lines, flags, headers, JSON, YAML, XML, code, and English or Chinese prose. */
export function findLabelled(sifted: SiftedText): Secret[] {
  const { text } = sifted
  const found: Secret[] = []
  let readUpTo = 0
  sifted.atEach(CUES, (cue, cueEnd) => {
    const nameEnd = cue[0].charCodeAt(0) > 0x7f ? cueEnd : cueEnd + matchAt(NAME_TAIL, text, cueEnd)![0].length
    const header = HEADER_CUE.test(cue[0]) && readHeader(text, cue.index, found)
    if (header) return header
    const label = readLabel(text, cue.index, nameEnd)
    if (!label) return nameEnd
    const valueStart = nameEnd + label.link.length
    const list = label.strength === 'qualified' && valueStart >= readUpTo && matchAt(LIST_START, text, valueStart)
    if (list) {
      readUpTo = readList(text, valueStart + list[0].length, label, found)
      return nameEnd
    }
    // A name may stand inside a value that proved harmless; reading only a window there keeps the scan linear.
    let value = readValue(valueStart < readUpTo ? text.slice(0, valueStart + REREAD_WINDOW) : text, valueStart)
    readUpTo = Math.max(readUpTo, value.end)
    if (label.strength === 'password' && label.certain) value = withMoreWords(text, value)
    if (!isSecret(label, value, text.slice(value.end, value.end + 2))) return nameEnd
    if (value.end === valueStart + REREAD_WINDOW) value.end = readUpTo
    const secrets = secretAt(text, value, label.strength === 'password' ? 'password' : 'token')
    found.push(
      ...secrets.map((secret) => ({
        ...secret,
        doubtful: secret.doubtful || label.strength === 'vague' || label.strength === 'qualified' || !label.certain,
      })),
    )
    return secrets.length > 0 ? value.end : nameEnd
  })
  return found
}
