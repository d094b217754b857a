// Decides whether a word looks machine-generated, from its shape alone.
import { passwordLikeness } from './password-shape.ts'
import { anyOf } from './span.ts'

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i
/** Names of formats, machines, parts and quantities, which mix letters and digits as a key does. */
const TECHNICAL = anyOf(
  [
    /^(?:utf|sha|md|base|aes|rsa|ed|secp|prime|pbkdf|argon|oauth|ipv|arm|aarch|ppc|yuv|libx|stm|esp|py|cp|cu|win|fp|bf|u?int|float)[a-z]?\d{1,3}(?:[a-z]{1,8}\d{0,2}){0,2}$/,
    /^\d+(?:[x×]\d+)+[a-z]{0,3}$|^(?:\d{1,3}[dhms]){2,4}$|^\d{1,8}T\d{2,6}Z?$|^0x[\da-f]{1,8}$/,
    /^(?:iso|iec|rfc)\d+$|^ed25519$|^[yMdHhms]+$/,
    /^(?:nvme|mmcblk|enp|wlp|qwen|llama|rtx)\w{1,9}$|^e\dm\d\w{0,4}$|^0+\d?$/,
  ],
  'i',
)
const ONSET = '(?:s?[pbckgf][lr]?|[sc]h[lr]?|[tp]hr?|s?tr?|dr|s[mnwlq]|sch|tw|wh|wr|kn|zh|[dhjlmnqrsvwxyz])'
const CODA = '(?:[lrnw]?(?:[pbtdkgmnfcvzx]|[sct]h|st?)|ck|ng|ght?|tch|mp|mb|[cfpx]t|s[kp]|ll|ss|ff|tt|dd|[lrwh])s?'
const SPOKEN = new RegExp(`^(?:${ONSET}?[aeiouy]{1,3}(?:${CODA})?)+$`)
/** Above this length `SPOKEN` is slow, and the letters are not a single word. */
const LONGEST_WORD = 14
const SHORT_WORD = /^(?:A[nst]|By|Do|I[dfnst]|My|No|O[fnr]|To|Up)$/
const ABBREVIATION =
  /^(?:https?|html|json|[yt][ao]ml|[dx]ocx|xlsx|pptx|jpeg|webp|smtp|s?ftp|grpc|pnpm|scss|dhcp|mqtt|m?tls|cmyk|nvcc|ctrl|jdbc|pkcs|url|msg|recv|xml|pdf|sql|csv|svg|png|npm|ssh|jwt|sdk|llm|mcp|css|cdn|dns|src|cfg|tmp)s?$/

/** Whether the letters could be an English word, or a name in pinyin. */
export function isSpoken(letters: string): boolean {
  const word = letters.toLowerCase()
  if (word.length > LONGEST_WORD) return !/[^aeiouy]{7}|(?:[jqxz].*){3}|q[^ul]|j[^aeious]/.test(word)
  return word.length < 3 ? SHORT_WORD.test(letters) : ABBREVIATION.test(word) || SPOKEN.test(word)
}

/** The share of the text's letters that are part of words. */
function wordShare(text: string): number {
  const letters = text.replace(/[^A-Za-z]/g, '').length
  const hasHumps = /[a-z][A-Z]/.test(text)
  // Random mixed-case text seldom has five lowercase letters in a row.
  const isWord = (word: string): boolean => isSpoken(word) || (hasHumps && /^(?!.*[^aeiouy]{5}).[a-z]{4}/.test(word))
  const words = (text.match(/[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]+/g) ?? []).filter(isWord)
  return letters === 0 ? 0 : words.join('').length / letters
}

/** How often the text changes between letters and digits. */
function switches(text: string): number {
  return (text.match(/[A-Za-z](?=\d)|\d(?=[A-Za-z])/g) ?? []).length
}

/** A size, a duration, a date or an example, and not an id or a code. */
function isOrdinaryNumber(digits: string): boolean {
  const number = Number(digits)
  const isSize = number < 2 ** 40 && [number, number + 1].some((each) => each % 1024 === 0 || each % 3600 === 0)
  const isDate = /^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?$/.test(digits)
  return isSize || isDate || /0{3}$|^(\d)\1+$/.test(digits) || '01234567890123456789'.includes(digits)
}

/** Whether a run of letters and digits looks random. */
function isRandomRun(run: string): boolean {
  if (run.length < 6 || TECHNICAL.test(run)) return false
  if (/^\d+$/.test(run)) return !isOrdinaryNumber(run)
  if (/^(?=.*\d)(?:[\da-f]{7,}|[\dA-F]{7,})$/.test(run)) return true
  const share = wordShare(run)
  const humps = (run.match(/[a-z](?=[A-Z])/g) ?? []).length
  if (switches(run) >= 3) return share < (switches(run) > 4 ? 0.8 : 0.55)
  if (!/\d/.test(run)) return humps > 0 ? run.length >= 10 && share < 0.5 : run.length > LONGEST_WORD && share === 0
  const digits = /\d{5,}/.exec(run)?.[0]
  if (digits) return run.length >= 8 && !isOrdinaryNumber(digits)
  return share < 0.4 && run.length >= (humps > 0 ? 8 : 11)
}

/** A code as it is printed for people to type: `7K2M-9XQ4`, `qzvx hkwp nbtr jdmf`, `83921 47102`. */
export function isGroupedCode(groups: string[]): boolean {
  const joined = groups.join('')
  if (groups.length < 2 || joined.length < 8) return false
  if (/^\d+$/.test(joined)) return !areQuantities(groups) && (groups.length > 2 || groups[0]!.length === groups[1]!.length)
  const odd = groups.filter((group) => (/\d/.test(group) ? switches(group) > 0 && !TECHNICAL.test(group) : !isSpoken(group)))
  const isEven = groups.slice(1).every(({ length }) => length === groups[1]!.length)
  if (!/\d/.test(joined)) return isEven && groups.length >= 4 && odd.length > groups.length / 2
  const isMuddled = groups.some((group) => switches(group) > 1 && !/^[a-z]\d+[a-z]$/i.test(group))
  if (groups.length === 2) return odd.length === 2 && groups[0]!.length === groups[1]!.length && isMuddled
  return odd.length >= 2 && (isEven ? groups[1]!.length > 3 || isMuddled : isMuddled && odd.length > 2)
}

/** Sizes, years, a colour, or a range of ports or lines. */
function areQuantities(groups: string[]): boolean {
  const [first = 0, second = 0, ...rest] = groups.map(Number)
  const isRange = rest.length === 0 && second > first && second - first < 500
  const isColour = groups.length === 3 && groups.every((group) => Number(group) < 256)
  return isRange || isColour || groups.every((group) => /[05]$|^(?:19|20)\d\d$/.test(group) || Number(group) % 64 === 0)
}

/** Whether a word looks like a key or an id. The word may contain separators such as `-` and `_`. */
export function isOpaque(word: string): boolean {
  const runs = word.split(/[^A-Za-z\d]+/).filter(Boolean)
  const groups = word.split('-').filter((group) => /^[A-Za-z\d]{3,6}$/.test(group))
  return runs.some(isRandomRun) || (UUID.test(word) && /[1-9]/.test(word)) || isGroupedCode(groups)
}

/** Whether a word looks like Base64. Base64 may contain slashes, so it must be told apart from a path. */
export function isEncoded(word: string): boolean {
  return word.length >= 20 && /[A-Z]/.test(word) && /[a-z]/.test(word) && switches(word) >= 2 && wordShare(word) < 0.45
}

/** A password that a person or a generator made, with symbols in it or a number at its end. */
export function isPasswordLike(word: string): boolean {
  const likeness = passwordLikeness(word)
  if (likeness === 'possible' && /^[A-Za-z]{8,}\d{2,4}$/.test(word)) return true
  const isJumble =
    word.length >= 8 && /[A-Za-z]/.test(word) && /\d/.test(word) && /\w[!#$%^&*?~]+\w/.test(word) && wordShare(word) < 0.5
  const isLikely = likeness === 'likely' && word.length >= 8 && !/[\^%]|&[a-z]*$/.test(word)
  return isLikely || likeness === 'unmistakable' || (isJumble && switches(word) >= 2 && !/%[\dA-F]{2}|\$[A-Z_]{3}/.test(word))
}
