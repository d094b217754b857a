import { STOP_WORDS } from '../ranking/stop-words.ts'
import { guessAt } from './read-value.ts'
import { anyOf, matchAt, type Secret } from './span.ts'

/** A plain word counts as a password in a pair that is introduced as credentials: `login: admin / orange`. */
const PLAIN_PAIR =
  /s?(?<=credentials|creds|login|password|密码)(?:\*\*)?(?:[:：]| are| is|是|为)(?:\*\*)? ?`?[\w.@-]{2,40}`?(?: \/ |(?<=admin`?|root`?)[/:])`?([a-z\d]{4,40})`?[.,;)，。]?(?:\s|$)/diy

/** A plain word that someone is told to use: `with password orangejuice`. */
const PLAIN_OFFERED =
  /(?<=(?:\b(?:with|using|use|try|enter|(?:user(?:name)?|login|as) (?!name\b)\S{1,40}(?:,? and|,)) (?:the |my |our |this )?pass(?:word|phrase) |(?:用|输入)密[码碼] ?))([a-z]{4,40})(?![\w(=/-]|\.\w)/diy
/** Words and a number that end the line: `password is Blue Sky 42`. */
const PLAIN_WITH_A_NUMBER = / is (?<=pass(?:word|phrase) is )((?:[A-Z][a-z]{1,12} ){1,4}\d{1,6})\.?(?:[\r\n]|$)/dy
/** Words that follow "password" in ordinary prose. */
const ABOUT_A_PASSWORD = anyOf(
  [
    /(?:[ts]ions?|ments?|ity|[ae]nce|ed|ing|ally|[te]ly|ble)$/,
    /^(?:auth|login|reset|manager|hash|prompt|field|polic(?:y|ie)|input|file|rule|grant|flow|form|store|storage|strength|length|change|check)e?s?$/,
    /^(?:recovery|expiry|history|support|access|entry|option|parameter|attribute|variable|value|string|type|mode|method|pair|list|hint|page|screen|dialog|box)e?s?$/,
    /^(?:below|instead|first|later|given|shown|sent|plus|under|without|during|inside|fail|work|sign|update|generator|vault|secret|credential|flag|lock)s?$/,
    /^(?:command|error|issue|problem|helper|module|tool|script|function|service|server|database|table|column|header|argument|setting|link|email|button)s?$/,
    /^(?:twice|blank|empty|default|stdin|special|provider|checker|validator|encoder|cache|token|phone|google|github|oauth)s?$/,
    // The phrase before is the subject of the sentence: "login with password keeps failing".
    /^(?:keep|give|return|throw|stop|break|hang|crash|time|seem|need|require|show|take|succeed|redirect|start)e?s$|^(?:kept|gave|threw|broke|always|never|still|sometimes)$/,
  ],
  'i',
)

/** The password of plain letters that follows a word such as "password" or "credentials", which ends at `cueEnd`. */
export function plainPasswordAfter(text: string, cueEnd: number): Secret[] {
  const plain =
    matchAt(PLAIN_PAIR, text, cueEnd) ??
    matchAt(PLAIN_WITH_A_NUMBER, text, cueEnd) ??
    matchAt(PLAIN_OFFERED, text, text[cueEnd] === ' ' ? cueEnd + 1 : cueEnd)
  if (!plain || STOP_WORDS.has(plain[1]!.toLowerCase()) || ABOUT_A_PASSWORD.test(plain[1]!)) return []
  const [start, end] = plain.indices![1]!
  return guessAt(text, { start, end })
}
