import { Cues, type SiftedText } from './cues.ts'
import { secretAt } from './read-value.ts'
import { atEachMatch, matchAt, type Secret } from './span.ts'
import { looksChosen, looksRandom } from './value-shape.ts'

const URL_CUES = new Cues(/:\/\//)
// The password runs to the last @ before the host, since people leave @, / and # in it unescaped.
const USER_AND_PASSWORD =
  /([^\s:/"'`<>[]{0,100}):(?!\d{1,5}[,"'])([^\s"`@]{1,2000}(?:@(?:\w{0,12}\/(?!@))?[^\s"'`@/?,]{0,100}){0,3})@(?=[\w[$<{%/])/y
/** On the web, digits and a slash after the colon are a port and a path, which may hold an @. */
const WEB_PORT = /(?<=(?:https?|wss?):\/\/)[^\s:/]{0,100}:\d{1,5}[/?#]/iy
const TOKEN_AS_USER = /([\w.~%-]{20,300})(?::(?:x-oauth-basic)?)?@/y
const UP_TO_NEXT_URL = /(?:(?!:\/\/)\S){0,2500}/y

/** `user:password@tcp(host)` of Go's MySQL driver, and `user/password@host` of Oracle's. */
const DSN_CUES = new Cues(/@tcp\(|@unix\(|oracle:thin:|sqlplus (?:-\w )?/)
const ORACLE_PASSWORD = /\w{1,40}\/([^\s@]{1,100})@/dy
const GO_PASSWORD = /(?<=\w:([^\s:]{1,100}))/dy

/** `user:password@host` with no scheme, as proxies and `scp` take it. */
const BARE_HOST_CUES = /@(?=[a-z][\w-]{0,60}(?:\.[a-z]|:\d{2,5}\b)|\d{1,3}(?:\.\d{1,3}){3})/gi
const BARE_PASSWORD = /(?<=(?:^|[\s"'=])(?!mailto:|npm:)[\w.-]{1,40}:([^\s:/"'@]{6,100}))/dy

/** Passwords and tokens inside URLs and connection strings. */
export function findInAddresses(sifted: SiftedText): Secret[] {
  const { text } = sifted
  const found: Secret[] = []
  if (!text.includes('@')) return found
  sifted.atEach(URL_CUES, (_cue, start) => {
    const address = matchAt(UP_TO_NEXT_URL, text, start)![0]
    if (!address.includes('@')) return start
    const token = matchAt(TOKEN_AS_USER, address, 0)?.[1]
    const [, user, password] = matchAt(USER_AND_PASSWORD, address, 0) ?? []
    if (token && looksRandom(token)) found.push(...secretAt(text, { start, end: start + token.length }, 'token'))
    else if (password && !matchAt(WEB_PORT, text, start)) {
      const passwordStart = start + user!.length + 1
      found.push(...secretAt(text, { start: passwordStart, end: passwordStart + password.length }, 'password'))
    }
    return start
  })
  sifted.atEach(DSN_CUES, (cue, cueEnd) => {
    const range = (cue[0].startsWith('@') ? matchAt(GO_PASSWORD, text, cue.index) : matchAt(ORACLE_PASSWORD, text, cueEnd))
      ?.indices?.[1]
    if (range) found.push(...secretAt(text, { start: range[0], end: range[1] }, 'password'))
    return cueEnd
  })
  atEachMatch(BARE_HOST_CUES, text, ({ index }, cueEnd) => {
    const [start, end] = matchAt(BARE_PASSWORD, text, index)?.indices?.[1] ?? [index, index]
    if (looksChosen(text.slice(start, end))) found.push(...secretAt(text, { start, end }, 'password'))
    return cueEnd
  })
  return found
}
