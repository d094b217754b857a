import { matchAt, type Secret, type SecretKind, type Span } from './span.ts'
import { isPlaceholder, looksChosen, looksLikeExample } from './value-shape.ts'

export interface Value extends Span {
  text: string
  quoted: boolean
}

const CLOSING_QUOTES: Record<string, RegExp> = {
  '"': /\\.|["\r\n]/g,
  "'": /\\.|''|['\r\n]/g,
  '`': /[`\r\n]/g,
  '“': /[”\r\n]/g,
  '‘': /[’\r\n]/g,
  '「': /[」\r\n]/g,
}
/** The further lines of a quoted value, as `.env` files allow. */
const MORE_LINES = /(?:\r?\n[\w+/=-]{1,200}){1,60}(?=["'](?:\s|$))/y
const OPENING_QUOTE = /(?:[bfr$@](?=["']))?(?:"""|'''|["'`“‘「])/y
const TEMPLATE =
  /\$?\{\{[^\n}]{0,200}\}\}|\$\{[^\n}]{0,200}\}|\$\([^\n)]{0,200}\)|<[^\n<>]{1,80}>(?![\w!@#$%])|\[REDACTED[\w-]{0,20}\]/y
// A bare password may hold any punctuation, so a mark ends it only where what follows shows that it is a separator.
const BARE_END = /[^!-~\u00a1-\u1fff]|\\[nrt"]|["'`](?![\w!@#$%^&*+=-])|[&;,](?=[A-Za-z][\w .-]{0,30}=|["'&\s]|$)|<\/|$/g
/** Chinese after a label is a password only when it is short and no instruction such as 至少八位 or 请联系管理员. */
const CHINESE_VALUE =
  /(?<=(?:密码|口令)[:：] ?|PASSWORD=)(?![!-~]|.{0,11}[请位的见需须不应可无由从用在和与或空必])[\p{Script=Han}!-~]{2,12}?(?=[，。；\s"]|\\n|$)/uy
const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' }

/** Reads the quoted or bare value that starts at `index`. A quote that is never closed runs to the end of its line. */
export function readValue(text: string, index: number): Value {
  const quote = matchAt(OPENING_QUOTE, text, index)?.[0]
  const start = index + (quote?.length ?? 0)
  const end = quote ? quotedEnd(text, start, quote.slice(-1)) : bareEnd(text, start)
  return { start, end, text: text.slice(start, end), quoted: quote !== undefined }
}

function quotedEnd(text: string, start: number, quote: string): number {
  const closing = CLOSING_QUOTES[quote]!
  let found = matchAt(closing, text, start)
  while (found?.[0].length === 2 && found.index + found[0].length < text.length) {
    if (found[0] === "''" && !/\w/.test(text.charAt(found.index + 2))) break
    found = closing.exec(text)
  }
  if (!found) return text.length
  return found.index + (found[0] === quote ? 0 : (matchAt(MORE_LINES, text, found.index)?.[0].length ?? 0))
}

function bareEnd(text: string, start: number): number {
  const template = matchAt(TEMPLATE, text, start)
  if (template) return start + template[0].length
  const chinese = matchAt(CHINESE_VALUE, text, start)
  if (chinese) return start + chinese[0].length
  let end = matchAt(BARE_END, text, start)!.index
  const value = text.slice(start, end)
  const unopened = Object.keys(OPENERS).filter((closer) => !value.includes(OPENERS[closer]!))
  while (end > start && ((text[end - 1] === '.' && text[end - 2] !== '.') || unopened.includes(text[end - 1]!))) end--
  return end
}

/** A secret that is worth masking, but too uncertain for a warning. */
export function guessAt(text: string, span: Span): Secret[] {
  return secretAt(text, span, 'password').map((secret) => ({ ...secret, doubtful: true }))
}

/** The secret at a span, or an empty list if the value is only a placeholder. */
export function secretAt(text: string, { start, end }: Span, kind: SecretKind): Secret[] {
  const value = text.slice(start, end)
  if (isPlaceholder(value)) return []
  return [{ start, end, kind, doubtful: !looksChosen(value) || looksLikeExample(value) }]
}
