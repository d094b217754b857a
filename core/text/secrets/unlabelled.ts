import { Cues, type SiftedText } from './cues.ts'
import { type Suspect, suspectAround, suspectsIn } from './password-words.ts'
import { plainPasswordAfter } from './plain-passwords.ts'
import { guessAt } from './read-value.ts'
import { anyOf, atEachMatch, matchesAt, type Secret, type Span } from './span.ts'

const PASSWORD_WORDS =
  /passw(?:or)?d|passphrase|passcode|\bpwd?\b|\bpass(?= \S{1,40}[ \t]{0,9}(?:[\r\n]|$)|,? port\b| is\b)|\bwi-?fi(?=[^\n]{0,40} key\b)|密[码碼]|口令|パスワード/iy
const LOGIN_WORDS = anyOf([
  /log(?:ging|ged)?[ -]?(?:in(?:to)?|on)\b|sign(?:ing|ed)?[ -]?in\b|\bssh\b|\brdp\b|\bvpn\b|\bcreds\b|credential|\bauth(?:enticate)?\b|account\b/,
  /\bu\/p\b|\/pass\b|\buser(?:name)? (?=\S{1,40},? (?:and )?pass )|登[录錄陆入]|[账帐帳][号號户密]/,
])
const STOCK_USERS = /\badmin(?:istrator)?\b|\broot\b/i
const CUES = new Cues(anyOf([PASSWORD_WORDS, LOGIN_WORDS, STOCK_USERS], 'i'))
/** How many characters from a cue its password may be. It must be on the same line and in the same command. */
const BEFORE = 50
const AFTER = 100

/** A word that follows one of these names a machine, a user or a place. */
const NAMES_SOMETHING_ELSE =
  /(?<=(?:\b(?:for|of|on|in|into|at|from|as|user(?:name)?|host|server|login|id|name|ref|by)|用户名?|[账帐]号|服务器|主机)["'`]?[ :=：]{0,2}["'`]?)/iy
/** A user's name and what joins it to the password: `bob with`, `'bob', '`, `bob / `, `bob:`. */
const AFTER_A_USER = anyOf(
  [
    /(?<=[\w.@-]["'`*]{0,2}(?: ?[/／] ?|:| ?[和与，] ?| (?:with|using|pass) |["'], ?)["'`*]{0,2})/,
    /(?<=\b(?:with|as|using|are|is|user(?:name)?) \S{1,40}(?:,? and|,) ["'`*]{0,2})/,
  ],
  'iy',
)
const AFTER_A_STOCK_USER =
  /(?<=(?:^|[^\w/.-])(?<!chown (?:-R )?|\b(?:cd|ls|checkout|switch|merge) )(?:admin(?:istrator)?|root)["'`*]{0,2}(?: ?[/／] ?|:| with |["'], ?(?:["']\S{1,60}@\S{1,60}, ?)?(?=["']))["'`*]{0,2})/iy
/** `INTRODUCED` matches the text before a password that follows its cue. `EXPLAINED` is for one that precedes its cue. */
const INTRODUCED =
  /(?<=(?:\b(?:is|was|be|to|now|with|use|try|old|new|key|pwd?|pass(?:w(?:or)?d)?|admin|root)|'s|[:=/>|→：是为為成码碼令用和入了は]| -) ?\*{0,2}|["'`“‘「(（])/iy
const EXPLAINED = /["'`*]{0,2} ?(?:(?:is|was|as)\b|for (?:the|my|a) passw|就?是|[作做]?[为為]|当)/y

/** Without a cue, a password is found by a symbol in it, or as the second half of a `user / password` pair. */
const SIGNS = /[!@#$%^&](?<=[A-Za-z\d].)/g
const PAIR_CUES = new Cues(/ \/ |-p /)
const IN_A_PAIR = /(?<=(?:^|[\s`(|'"])[\w.@-]{2,60}`?(?: ?\/ ?|:)`?)/y
/** After MySQL's `-p` and a space comes the database. */
const IN_A_CLEAR_PAIR =
  /(?<=(?:^|[\s`(|])[a-z][a-z._-]{2,30}\d{0,2}`? \/ `?(?=\S{8})|\w@[\w.-]{1,40}\.[a-z]{2,6}`?(?: ?\/ ?|:)`?|(?:(?<!(?:mysql|mariadb)[^\n]{0,80})-u \S{1,40}|useradd [^\n]{0,60}) -p ["']?)/y

function isPasswordNear({ index, 0: cue }: RegExpExecArray, text: string, { start, end, likeness }: Suspect): boolean {
  if (start <= index && end > index) return false
  if (STOCK_USERS.test(cue))
    return matchesAt(AFTER_A_STOCK_USER, text, start) || (likeness !== 'possible' && start === index + cue.length + 1)
  if (matchesAt(NAMES_SOMETHING_ELSE, text, start)) return false
  if (likeness !== 'possible') return true
  // What follows `ssh` is a command, with paths in it.
  if (matchesAt(AFTER_A_USER, text, start)) return cue !== 'ssh' || text[start - 1] !== '/'
  return (
    matchesAt(PASSWORD_WORDS, text, index) &&
    (start < index ? matchesAt(EXPLAINED, text, end) : matchesAt(INTRODUCED, text, start))
  )
}

function isPasswordAnywhere(text: string, { start, likeness }: Suspect): boolean {
  return likeness === 'unmistakable' || matchesAt(likeness === 'likely' ? IN_A_PAIR : IN_A_CLEAR_PAIR, text, start)
}

function surroundings(text: string, start: number, end: number): Span {
  const before = text.slice(Math.max(0, start - BEFORE), start)
  const commandEnd = text.slice(end, end + AFTER).search(/\n| && /)
  return { start: start - before.length + before.lastIndexOf('\n') + 1, end: end + (commandEnd < 0 ? AFTER : commandEnd) }
}

/** Finds passwords that have no label, by their shape and by nearby words such as "log in". */
export function findUnlabelled(sifted: SiftedText): Secret[] {
  const { text } = sifted
  const found: Secret[] = []
  sifted.atEach(CUES, (cue, cueEnd) => {
    for (const suspect of suspectsIn(text, surroundings(text, cue.index, cueEnd)))
      if (isPasswordNear(cue, text, suspect)) found.push(...guessAt(text, suspect))
    found.push(...plainPasswordAfter(text, cueEnd))
    return cueEnd
  })
  const judge = (suspect: Suspect | undefined): number => {
    if (suspect && isPasswordAnywhere(text, suspect)) found.push(...guessAt(text, suspect))
    return suspect?.end ?? 0
  }
  atEachMatch(SIGNS, text, ({ index }) => judge(suspectAround(text, index)))
  sifted.atEach(PAIR_CUES, (_cue, cueEnd) => judge(suspectAround(text, cueEnd + 1)))
  return found
}
