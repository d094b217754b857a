// Finds values that belong to one run: keys, ids, e-mail addresses and phone numbers. A skill needs none of them.
import { isEncoded, isGroupedCode, isOpaque, isPasswordLike, isSpoken } from './opaque.ts'
import { anyOf, matchesAt, mergeSpans, type Span } from './span.ts'

export interface RunValue extends Span {
  kind: 'email' | 'phone' | 'value'
}

const EMAIL = /(?<![\w.+%-])[\w.+%-]{1,64}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?![\w-]|:[\w/~])/gi
const GENERIC_ADDRESS =
  /^(?:git|no-?reply|user|you|name|email|your[\w.-]*)@|[@.](?:example|domain|company|your\w*)(?:\.\w+)?$|@\dx\./i
/** After these commands, or in a URL, `user@host` is a login and not an e-mail address. */
const LOGIN = /(?<=\b(?:ssh|scp|sftp|rsync|mosh|ssh-copy-id) [^\n`]{0,100}|:\/\/[^\s/?#]{0,100})/y
const PHONE = anyOf(
  [
    /(?<![\w+])\+\d(?:[ ().-]{0,2}\d){7,14}(?!\d)/,
    /(?<![\w.-])(?:\(\d{2,5}\) ?\d{3,5}[ .-]?\d{3,4}|\d{3}([ .-])\d{3,4}\1\d{4}|0\d{1,4}(?:[ ./-]?\d){7,9}|1[3-9]\d{9})(?!\w|[.:-]\d)/,
  ],
  'g',
)
const DATE_OR_LIST = /^\d\d[./-]\d\d[./-]\d{4}|^0[\d.]*\.\d{3}|^(?:\d\d? ){5}\d/
const SPACED_GROUPS =
  /(?<![\w-])(?:[a-z\d]{4}(?: [a-z\d]{4})+|[A-Z\d]{4}(?: [A-Z\d]{4})+|\d{3}(?: \d{3}){2,}|[A-Z\d]{5}(?: [A-Z\d]{5})+)(?![\w-])/g
const HEX_PAIRS = /(?<![\w:])[\da-f]{2}(?::[\da-f]{2}){5,}(?![\w:])/gi
const BASE64 = /(?<![\w+/.~:-])(?!\/[a-z]{2,}\/)[\w+/-]{20,}={0,2}(?![\w+/=-]|\.[a-z]{1,5}\b)/g
const WITH_SYMBOLS = /(?<![\w!@#$%^&*+?~./\\-])[\w!#%^&][\w!@#$%^&*+?~-]{4,60}[\w!@#$%^&](?![\w(=/]|\.\w)/g
const WORD = /(?<!%[\dA-F]?)[A-Za-z\d](?:[\w+-]*[A-Za-z\d])?(?:={1,2}(?![\w"'$<{]))?/g

/** Words to keep: parts of a flag, a variable, a version, a pinned digest, a colour or a fraction. */
const HARMLESS_CONTEXT =
  /(?<=(?:^|\s)--?|\$\{?|[a-z]@|sha\d+:|\d\.|\\)|(?<=#)[\da-fA-F]{6,8}\b|sha\d+-|(?:CVE|GHSA|RFC|ISO)-|\d+\.\d|(?:19|20)\d{6}[-_T]\d{6}\b/y
const STRETCH_BEFORE = /(?<=([^\s"'`<>()[\]=,]{0,300}))/y
const STRETCH_AFTER = /[^\s"'`<>()[\]=,]{0,300}/y
const ADDRESS = /:\/\/|^[\w-]+(?:\.[\w-]+)+[:/]|^\$\{?\w+\}?\/|^\/(?:api|v\d)\//
const FILE_ENDING = /\.(?!com\b|net\b|org\b|io\b|dev\b|app\b|cn\b|test\b)[a-z][a-z\d]{0,4}\.?$/
/** In a path, a shorter name is more likely a build or a release than a key. */
const SHORTEST_KEY_IN_A_PATH = 20

function isPartOfPath(text: string, { start, end }: Span): boolean {
  STRETCH_BEFORE.lastIndex = start
  STRETCH_AFTER.lastIndex = end
  const [before, after] = [STRETCH_BEFORE.exec(text)![1]!, STRETCH_AFTER.exec(text)![0]]
  if (ADDRESS.test(before)) return false
  const isFile = FILE_ENDING.test(after) && !after.includes('/')
  return isFile || (/^[.~]{0,2}\/|\/.*\//.test(`${before}x${after}`) && end - start < SHORTEST_KEY_IN_A_PATH)
}

/** Finds the values, in order. A value is judged by its shape, and needs no label. */
export function findRunValues(text: string): RunValue[] {
  const all = (pattern: RegExp, kind: RunValue['kind'], isOne: (value: string, span: Span) => boolean): RunValue[] =>
    [...text.matchAll(pattern)].flatMap(({ 0: value, index: start }) => {
      const span = { start, end: start + value.length, kind }
      return isOne(value, span) ? span : []
    })
  const isFree = (span: Span): boolean => !matchesAt(HARMLESS_CONTEXT, text, span.start) && !isPartOfPath(text, span)
  return mergeSpans([
    ...all(EMAIL, 'email', (value, { start }) => !GENERIC_ADDRESS.test(value) && !matchesAt(LOGIN, text, start)),
    ...all(PHONE, 'phone', (value) => !DATE_OR_LIST.test(value)),
    ...all(SPACED_GROUPS, 'value', () => true).flatMap((span) => codeAmong(text, span)),
    ...all(HEX_PAIRS, 'value', () => true),
    ...all(BASE64, 'value', (value, span) => isEncoded(value) && isFree(span)),
    ...all(WITH_SYMBOLS, 'value', (value, span) => isPasswordLike(value) && isFree(span)),
    ...all(WORD, 'value', (value, span) => value.length >= 6 && isOpaque(value) && isFree(span)),
  ])
}

/** Trims ordinary words of the same length from both ends of a code. A code without digits keeps at least four groups. */
function codeAmong(text: string, span: RunValue): RunValue[] {
  const groups = text.slice(span.start, span.end).split(' ')
  const width = groups[0]!.length + 1
  const fewest = groups.some((group) => /\d/.test(group)) ? 2 : 4
  let [first, last] = [0, groups.length]
  while (last - first > fewest && isSpoken(groups[first]!)) first++
  while (last - first > fewest && isSpoken(groups[last - 1]!)) last--
  const code = { ...span, start: span.start + first * width, end: span.start + last * width - 1 }
  return isGroupedCode(groups.slice(first, last)) ? [code] : []
}
