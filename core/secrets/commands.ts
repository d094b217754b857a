import { readCookies } from './headers.ts'
import { readValue, secretAt } from './read-value.ts'
import { atEachCue, matchAt, type Secret } from './span.ts'

interface Form {
  /** The program, or the words of a statement. */
  cue: string
  /** What stands right before the password, later in the same command. */
  before: RegExp
  /** Splits `user:password`. */
  separator?: string
}

const FORMS: Form[] = [
  { cue: 'curl', before: /\s(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])/g, separator: ':' },
  { cue: 'https? (?=-a |--auth)', before: /(?:-a|--auth)[ =]/g, separator: ':' },
  { cue: 'mysql|mariadb|7za? |unrar ', before: /\s-p(?=\S)/g },
  { cue: 'sshpass', before: /^ -p ?/g },
  { cue: 'vault login', before: /^ (?:-\S+ ){0,4}(?=[\w.-]{8,100}(?:\s|$))/g },
  { cue: 'password is generated for', before: /^ \S+: /g }, // MySQL's first start
  { cue: '[?&]code(?==[\\w%./-]{16})', before: /^=/g }, // OAuth
  { cue: ' login |mongo(?:sh|dump|restore|export|import)? ', before: /(?:^|\s)-p[ =]/g },
  { cue: 'redis-cli', before: /\s(?:-a|AUTH|auth) /g },
  { cue: 'lftp', before: /\s-u ?/g, separator: ',' },
  { cue: 'openssl ', before: /\s-k /g },
  { cue: 'machine ', before: /^\S+\s+login\s+\S+\s+password\s+/g }, // .netrc
  { cue: 'sqlcmd|zip |mosquitto_[ps]ub|ipmitool', before: /(?:^|\s)-P ?/g },
  { cue: 'ldap(?:search|add|modify|delete)', before: /\s-w ?/g },
  { cue: 'smbclient', before: /\s-U ?/g, separator: '%' },
  { cue: 'ssh-keygen', before: /\s-[NP] /g },
  { cue: 'htpasswd', before: /^ -\w{0,4}b\w{0,4} (?:\S*[./]\S* )?\S+ /g },
  { cue: 'secret set ', before: /\s(?:-b|--body)[ =]/g },
  { cue: 'ConvertTo-SecureString', before: /^ (?:-String )?(?!-)/g },
  { cue: 'Digest ', before: /response=/g },
  { cue: 'IDENTIFIED|identified', before: /^ (?:with \w+ )?by (?=['"])/gi },
  { cue: 'auth ?[=:] ?[([]|BasicAuth\\(', before: /^["'][^"']*["'], ?(?=["'])/g },
]
const CUES = new RegExp(FORMS.map(({ cue }) => cue).join('|'), 'g')
const FORM_HERE = new RegExp(FORMS.map(({ cue }) => `(${cue})`).join('|'), 'y')
/** The rest of a command, with its continuation lines. */
const ARGUMENTS = /(?:\\\r?\n|"[^"\n]{0,500}"|'[^'\n]{0,500}'|(?!&&)[^\n|;]){0,600}/y

const PIPED_CUES = /\| ?(?:sudo (?:-\w )?-S|(?:sudo )?(chpasswd)|passwd --stdin|[^\n|]{0,200}--(?:password-stdin|with-token))/g
const ECHOED = /(?<=(?:echo|printf)(?: -[ne]| ["']%s["'])? ("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"']{1,200}) ?)/dy
/** A line of `.pgpass`, and a password hash in `/etc/shadow` or `.htpasswd`. */
const PASSWORD_FILE_CUES = /:(?:[56]43\d|\*):[\w*-]{1,64}:[\w*-]{1,64}:(?=\S)|:(?=\$(?:[156y]|2[aby]|apr1)\$)/g

function passwordAt(text: string, index: number, separator?: string): { secrets: Secret[]; end: number } {
  const { start, end, text: value } = readValue(text, index)
  if (!separator) return { secrets: value.startsWith('-') ? [] : secretAt(text, { start, end }, 'password'), end }
  const split = value.indexOf(separator)
  // `-u key:` gives a key as the user's name.
  const span = split === value.length - 1 ? { start, end: end - 1 } : { start: start + split + 1, end }
  return { secrets: split < 0 ? [] : secretAt(text, span, 'password'), end }
}

/** Passwords that only their place in a command, a statement or a password file gives away. */
export function findInCommands(text: string): Secret[] {
  const found: Secret[] = []
  const take = (index: number, separator?: string): number => {
    const { secrets, end } = passwordAt(text, index, separator)
    found.push(...secrets)
    return end
  }
  const readUpTo = new Map<Form, number>()
  atEachCue(CUES, text, ({ index }, cueEnd) => {
    const cue = matchAt(FORM_HERE, text, index)!
    const form = FORMS[cue.indexOf(cue[0], 1) - 1]!
    const isAnchored = form.before.source.startsWith('^')
    if (index < (readUpTo.get(form) ?? 0)) return cueEnd
    const rest = isAnchored ? text.slice(cueEnd, cueEnd + 120) : matchAt(ARGUMENTS, text, cueEnd)![0]
    const jar = cue[0] === 'curl' && / -b ["']?/.exec(rest)
    let end = jar ? readCookies(text, cueEnd + jar.index + jar[0].length, found) : cueEnd
    atEachCue(form.before, rest, (_before, valueStart) => (end = take(cueEnd + valueStart, form.separator)) - cueEnd)
    readUpTo.set(form, isAnchored ? end : Math.max(end, cueEnd + rest.length))
    return cueEnd
  })
  atEachCue(PIPED_CUES, text, (cue, cueEnd) => {
    const echoed = matchAt(ECHOED, text, cue.index)?.indices?.[1]
    if (echoed) found.push(...passwordAt(text.slice(0, echoed[1]), echoed[0], cue[1] && ':').secrets)
    return cueEnd
  })
  atEachCue(PASSWORD_FILE_CUES, text, (_cue, cueEnd) => take(cueEnd))
  return found
}
