import { anyOf } from './span.ts'

/** The first characters are enough to judge a value's shape, and the limit keeps the patterns below fast. */
const SAMPLE = 200

const REFERENCE = anyOf([
  /^\\?\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+\$?|\d|env:\w+)(?:$|[/:.\s])/,
  /^\\?\$[{(]/,
  /^%\w+%$/,
  /^%(?:\(\w+\))?[sv]$/,
  /^[#%]?\{.*\}$/,
  /^\{\{|^\}\}/,
  /^<.*>$/,
  /^\[[^\d]*\]$/,
  /^\[REDACTED/,
  /^__\w+__$/,
  /^!(?:Ref|Sub|GetAtt|vault|secret|env)$/,
  /^(?:op|vault|env|file|arn|keychain|secretref):/,
  /^(?:~|\.\.?)\//,
  /^@?(?:\/[a-z_.][a-z\d_.-]*){2,}$/,
  /^[A-Z]:\\/,
  /^(?:process\.env|import\.meta|os\.environ)\b/,
])
const FILL_IN =
  /(?:^|[^a-z])(?:your|insert|replace|paste|enter)[-_ ]|[-_ ]here$|placeholder|redacted|你的|您的|^change[-_ ]?(?:me|it|this)/i
const BLANKED = /^(?:[\w-]{0,16}[-_])?(?:[x*•.…_#-]+|0{8}[0-]*)$|^[\w-]{0,14}(?:\.{3}|…|\*{3,})[\w*]{0,4}$|x{8}/i
const VARIABLE_NAME = /^[A-Z]+\d?(?:_[A-Z]+\d?)+$/
const NOT_A_VALUE = new Set(
  (
    'true false null nil none undefined yes no on off string str text int number bool boolean any bytes object ' +
    'required optional empty unset set not missing hidden masked todo tbd n/a value await new async function lambda include omit ' +
    'same-origin write read inherit bearer basic varchar secretstr password passwd pass pwd secret token key apikey'
  ).split(' '),
)
const EXAMPLE = /example|sample|dummy|fake|test|demo|secret|pass(?:w|\b|\d)|p@ss|token|abc|1234|xyz|foo|\.{3}|…/i
const WORD = /[A-Z]?[a-z]{3,14}(?![a-z])|[A-Z]{3,14}(?![A-Za-z])/g
const HASH_OR_UUID = /^(?:[\w.-]{0,40}[-:_/])?(?:[\da-f]{7,128}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$|^sha\d+-/i

/** Whether the value only stands for a secret: `$TOKEN`, `<your key>`, `sk-xxxx`, a type's name, a file's path. */
export function isPlaceholder(value: string): boolean {
  const sample = value.length > SAMPLE ? value.slice(0, SAMPLE) + value.at(-1) : value
  return (
    !/[\p{L}\d]/u.test(sample) ||
    NOT_A_VALUE.has(sample.toLowerCase()) ||
    [REFERENCE, FILL_IN, BLANKED, VARIABLE_NAME].some((pattern) => pattern.test(sample))
  )
}

/** Whether the value looks generated: one run of ASCII, little of which reads as words. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE)
  if (!/^[!-~]{8,}$/.test(sample)) return false
  const words = (sample.match(WORD) ?? []).filter((word) => /[aeiouy]/i.test(word) && !/[^aeiouy]{5}/i.test(word))
  const isMixed = /\d/.test(sample) || /[A-Za-z]{15}/.test(sample)
  return isMixed && words.join('').length < 0.65 * sample.replace(/[-_./:]/g, '').length
}

/** Whether the value is more than plain words, as a chosen password is: `hunter2`, `Summer!x`. */
export function looksChosen(value: string): boolean {
  const sample = value.slice(0, SAMPLE)
  return looksRandom(sample) || (/^[!-~]{6,}$/.test(sample) && /\d|\w(?:[!@#$%^&+]|\*(?!\*))/.test(sample))
}

export function looksLikeExample(value: string): boolean {
  return value.length < 32 ? EXAMPLE.test(value) : /example|\.{3}|…/i.test(value)
}

export function isHashOrUuid(value: string): boolean {
  return value.length <= SAMPLE && HASH_OR_UUID.test(value)
}
