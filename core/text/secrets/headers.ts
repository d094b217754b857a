import { readValue, secretAt } from './read-value.ts'
import { matchAt, type Secret } from './span.ts'
import { looksRandom } from './value-shape.ts'

const AUTHORIZATION = /authorization["'`\]]{0,2} ?[:=,] ?["'`]?(?:([a-z][\w-]{1,20}) (?=[^\s"'`]))?/iy
const SCHEME = /^(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|ssws)$/i
const BEARER = /bearer[ \t]{1,4}/iy
const MAX_REREAD = 100
const COOKIES = /cookies?(?:["'\]]{0,2} ?[:=] ?| )["']?(?=[\w.-]{1,80}=)/iy
const COOKIE = /([\w.-]{1,80})=("[^\s";]*"(?=;|\s|$)|[^\s;"'`\\]*)(?:; ?(?:(?:Secure|HttpOnly); ?){0,2})?/y
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite)$/i

/** Reads the `name=value` pairs at `index` into `found`, and returns where they end. */
export function readCookies(text: string, index: number, found: Secret[]): number {
  let end = index
  for (let cookie = matchAt(COOKIE, text, end); cookie; cookie = matchAt(COOKIE, text, end)) {
    const [whole, name = '', value = ''] = cookie
    const start = end + name.length + 1
    if (value.length >= 6 && !COOKIE_ATTRIBUTE.test(name))
      found.push(...secretAt(text, { start, end: start + value.length }, 'cookie'))
    end += whole.length
  }
  return end
}

/** Reads the `Authorization`, `Bearer` or `Cookie` header at `index` into `found`. Returns its end, or undefined if none. */
export function readHeader(text: string, index: number, found: Secret[]): number | undefined {
  const cookies = matchAt(COOKIES, text, index)
  if (cookies) return readCookies(text, index + cookies[0].length, found)
  const header = matchAt(AUTHORIZATION, text, index) ?? matchAt(BEARER, text, index)
  if (!header) return undefined
  const value = readValue(text, index + header[0].length)
  const hasScheme = SCHEME.test(header[1] ?? '')
  const isCredential = hasScheme
    ? !/^[A-Za-z]{0,11}$|^[^!-~]/.test(value.text)
    : looksRandom(value.text) && !/[(=]./.test(value.text)
  if (isCredential) found.push(...secretAt(text, value, 'token'))
  // A value that is not a credential may be the label of one, so it is read again. Long values are not, to stay linear.
  return isCredential || value.text.length > MAX_REREAD ? value.end : value.start
}
