import { Cues, type SiftedText } from './cues.ts'
import { readCookies } from './headers.ts'
import { readValue, secretAt } from './read-value.ts'
import { SETTING_NAME } from './secret-name.ts'
import { atEachMatch, matchAt, matchesAt, type Secret } from './span.ts'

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
  { cue: 'mysql|mariadb|7z |7za |unrar ', before: /\s-p(?=\S)/g },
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
  { cue: 'secret set ', before: /\s(?:-b|--body|--value)[ =]/g },
  { cue: 'ConvertTo-SecureString', before: /^ (?:-String )?(?!-)/g },
  { cue: 'Digest ', before: /response=/g },
  { cue: 'IDENTIFIED|identified', before: /^ (?:with \w+ )?by (?=['"])/gi },
  { cue: 'operator unseal ', before: /^(?=["']?[\w+/]{20})/g },
  { cue: 'add-mask::', before: /^ ?(?=[\w"'+/])/g },
  { cue: 'put-parameter (?=[^\\n]{0,200}SecureString)', before: /(?:^|\s)--value[ =]/g },
  {
    cue: 'create secret ',
    before: new RegExp(`--from-literal[ =]["']?(?!${SETTING_NAME}=)[\\w.-]{1,80}=`, 'gi'),
  },
  { cue: 'sudo -S ', before: /<<< ?/g },
  { cue: 'AUTH (?<=(?:^|[\\n>] ?)AUTH )', before: /^(?:\w{1,40} )?(?![a-z]+ed\s)(?=[^\sA-Z]\S{5,100}\r?(?:\n|$))/g }, // Redis
  { cue: 'net use ', before: /\/u(?:ser)?:\S+ (?![/*])/g },
  {
    cue: 'net user |rabbitmqctl (?:add_user|change_password) ',
    before: /^(?!command )[\w.$-]{1,40} (?=[^\s/*]\S*(?: \/| ?[\r\n;&]|$))/g,
  },
  { cue: 'mc alias set |mc config host add ', before: /^\S+ \S+:\/\/\S+ \S+ /g },
  { cue: 'secret [05789] |password [07] ', before: /^(?=\S{6,100}\r?(?:\n|$))/g }, // A router's configuration
  { cue: 'xfreerdp', before: /\s\/p:/g },
  { cue: 'chpasswd(?=:| <<)', before: /\n[ \t]{0,20}(?!list:|expire:)[\w.-]{1,32}:(?=\S)/g },
  { cue: 'getConnection\\(', before: /^[^,\n]{1,80}, ?[^,\n]{1,30}, ?(?=["'])/g },
  { cue: 'auth ?[=:] ?[([]|BasicAuth\\(|login\\(|auth\\(|authenticate\\(', before: /^["'][^"']*["'], ?(?=["'])/g },
]
const CUES = new Cues(new RegExp(FORMS.map(({ cue }) => cue).join('|')))
const FORM_HERE = new RegExp(FORMS.map(({ cue }) => `(${cue})`).join('|'), 'y')
/** The rest of a command, with its continuation lines. */
const ARGUMENTS = /(?:\\\r?\n|"[^"\n]{0,500}"|'[^'\n]{0,500}'|(?!&&)[^\n|;]){0,600}/y

const PIPED_CUES = new Cues(
  /sudo (?:-\w )?-S|chpasswd|passwd (?<=\| ?(?:sudo )?passwd )|--password-stdin|--with-token|base64(?<=\| ?base64)(?! -[dD-])/,
)
const ECHOED = /(?<=(?:echo|printf)(?: -[ne]| ["']%s["'])? ("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"']{1,200}) ?\|[^\n|]{0,200})/dy
/** Text that is piped to `base64` counts as a login only if it starts with `user:`. */
const USER_AND_COLON = /["']?[\w.@$-]{1,100}:(?!\/\/| )/y
/** A line of `.pgpass`, and a password hash in `/etc/shadow` or `.htpasswd`. */
const PASSWORD_FILE_CUES = new Cues(
  /:[56]43\d(?::[\w*-]{1,64}){2}:(?=\S)|:\*(?::[\w*-]{1,64}){2}:(?=\S)|:\$(?=(?:[156y]|2[aby]|apr1)\$)/,
)

function passwordAt(text: string, index: number, separator?: string): { secrets: Secret[]; end: number } {
  const { start, end, text: value } = readValue(text, index)
  if (!separator) return { secrets: value.startsWith('-') ? [] : secretAt(text, { start, end }, 'password'), end }
  const split = value.indexOf(separator)
  // `-u key:` gives a key as the user's name.
  const span = split === value.length - 1 ? { start, end: end - 1 } : { start: start + split + 1, end }
  return { secrets: split < 0 ? [] : secretAt(text, span, 'password'), end }
}

/** Finds passwords by their position in a command, a statement or a password file. */
export function findInCommands(sifted: SiftedText): Secret[] {
  const { text } = sifted
  const found: Secret[] = []
  const take = (index: number, separator?: string): number => {
    const { secrets, end } = passwordAt(text, index, separator)
    found.push(...secrets)
    return end
  }
  const readUpTo = new Map<Form, number>()
  sifted.atEach(CUES, ({ index }, cueEnd) => {
    const cue = matchAt(FORM_HERE, text, index)!
    const form = FORMS[cue.indexOf(cue[0], 1) - 1]!
    const isAnchored = /^(?:\^|\\n)/.test(form.before.source)
    if (index < (readUpTo.get(form) ?? 0)) return cueEnd
    const rest = isAnchored ? text.slice(cueEnd, cueEnd + 120) : matchAt(ARGUMENTS, text, cueEnd)![0]
    const jar = cue[0] === 'curl' && / -b ["']?/.exec(rest)
    let end = jar ? readCookies(text, cueEnd + jar.index + jar[0].length, found) : cueEnd
    atEachMatch(form.before, rest, (_before, valueStart) => (end = take(cueEnd + valueStart, form.separator)) - cueEnd)
    readUpTo.set(form, isAnchored ? end : Math.max(end, cueEnd + rest.length))
    return cueEnd
  })
  sifted.atEach(PIPED_CUES, (cue, cueEnd) => {
    const echoed = matchAt(ECHOED, text, cue.index)?.indices?.[1]
    if (!echoed || (cue[0] === 'base64' && !matchesAt(USER_AND_COLON, text, echoed[0]))) return cueEnd
    found.push(...passwordAt(text.slice(0, echoed[1]), echoed[0], /chpasswd|base64/.test(cue[0]) ? ':' : undefined).secrets)
    return cueEnd
  })
  sifted.atEach(PASSWORD_FILE_CUES, (cue, cueEnd) => take(cue[0] === ':$' ? cueEnd - 1 : cueEnd))
  return found
}
