import { Cues, type SiftedText } from './cues.ts'
import { atEachMatch, matchAt, type Secret, type SecretKind } from './span.ts'
import { isPlaceholder, looksRandom } from './value-shape.ts'

/** Prefixes by which providers mark their keys. */
const KEY_PREFIXES = [
  'sk-',
  '[sr]k_',
  'whsec_',
  'gh[pousr]_',
  'github_pat_',
  'glpat-|glptt-|gl[rd]t-',
  'xox[abeoprs]-',
  'xapp-',
  'npm_',
  'pypi-',
  'hf_',
  'gsk_',
  'xai-',
  'pplx-',
  'tvly-',
  'nvapi-',
  'r8_',
  'do[opr]_v1_',
  'shp(?:at|ss|ca)_',
  'lin_api_',
  'ntn_',
  'sbp_',
  'sb_secret_',
  'dckr_pat_',
  'figd_',
  'glsa_|glc_',
  'sntry[su]_',
  'lsv2_',
  'tskey-',
  'GOCSPX-',
  'PMAK-',
  'ATATT',
  'AIza',
  'LTAI',
  'AKID',
  'AKLT',
  'A[KS]IA',
  'AGE-SECRET-KEY-',
]
const DOTTED_KEY_PREFIXES = ['SG\\.', 'ya29\\.', 'hv[sb]\\.', 'dp\\.(?:st|pt)\\.']
const WEBHOOK_PATHS = [
  'slack\\.com/(?:services|workflows|triggers)/',
  '\\.com/api/webhooks/',
  '/bot/v2/hook/',
  '\\.com/webhookb2/',
]

interface Form {
  kind: SecretKind
  cue: string
  rest: RegExp
  anywhere?: boolean
}

const FORMS: Form[] = [
  { kind: 'api-key', cue: KEY_PREFIXES.join('|'), rest: /[\w-]*(?:[+/=][\w+/=-]{8,}|=+)?/y },
  { kind: 'api-key', cue: DOTTED_KEY_PREFIXES.join('|'), rest: /[\w.-]*[\w-]|/y },
  { kind: 'jwt', cue: 'eyJ', rest: /[\w-]*(?:\.[\w+/=-]+){0,4}/y },
  // A PEM block in base64, as kubeconfig files and Kubernetes secrets hold it.
  { kind: 'private-key', cue: 'LS0tLS1CRUdJTi', rest: /[\w+/=]*/y },
  { kind: 'webhook', cue: WEBHOOK_PATHS.join('|'), rest: /[\w/@-]*/y, anywhere: true },
]
const CUES = new Cues(new RegExp(FORMS.map(({ cue }) => cue).join('|')))
const CUE_HERE = new RegExp(FORMS.map(({ cue, anywhere }) => `${anywhere ? '' : '(?<![A-Za-z\\d])'}(${cue})`).join('|'), 'y')

/** Keys that are recognised by their middle part: Telegram bot tokens, and Zhipu's `id.secret`. */
const TELEGRAM_CUES = new Cues(/:AA[\w-]{30,}/)
const TELEGRAM_ID = /(?<=(\d{8,12}))/y
const ZHIPU_SECRET = /\.[A-Za-z\d]{16}\b(?<=\b[\da-f]{32}.{17})[\w-]*/g
const ZHIPU_ID_LENGTH = 32
/** An AWS secret has no prefix, but stands right after its key's id in the downloaded file. */
const AWS_SECRET = /(?<=A[KS]IA[A-Z\d]{16})[\s,:"']{1,6}[A-Za-z\d/+]{40}(?![\w/+])/y
/** The rest of a key that a terminal or mail program wrapped onto the next line. A whole hash or UUID does not count. */
const WRAPPED_REST = /\r?\n[ \t]{0,8}(?![\da-f]{40}\b|[\da-f]{64}\b|[\da-f]{8}-)([\w-]{8,200})(?=["']?(?:[\r\n]|$))/y

function isKey(kind: SecretKind, prefix: string, rest: string): boolean {
  if (rest.length < 12 || isPlaceholder(rest)) return false
  if (kind === 'jwt') return rest.includes('.')
  if (kind === 'private-key') return Buffer.from(prefix + rest.slice(0, 48), 'base64').includes('PRIVATE')
  if (/^A[KS]IA$/.test(prefix)) return /^[A-Z\d]{16}/.test(rest)
  return (
    rest.split(/[-_/]/).some((part) => part.length >= 20 || (part.length >= 10 && looksRandom(part))) ||
    (prefix === 'sk-' && rest.length >= 16 && /\d{3}|[A-Z]{6}/.test(rest)) ||
    (looksRandom(rest) && (rest.length >= 30 || /[A-Z]/.test(rest)))
  )
}

/** Finds keys, tokens and webhook addresses by their own format, without a label. */
export function findProviderKeys(sifted: SiftedText): Secret[] {
  const { text } = sifted
  const found: Secret[] = []
  sifted.atEach(CUES, ({ index }, cueEnd) => {
    const cue = matchAt(CUE_HERE, text, index)
    if (!cue) return cueEnd
    const { kind, rest: restPattern } = FORMS[cue.indexOf(cue[0], 1) - 1]!
    const rest = matchAt(restPattern, text, cueEnd)![0]
    const end = cueEnd + rest.length
    const doubtful = /example/i.test(rest) || text.startsWith('...', end)
    const [wrapping = '', wrapped = ''] = matchAt(WRAPPED_REST, text, end) ?? []
    const goesOn = looksRandom(wrapped) && !matchAt(CUE_HERE, wrapped, 0)
    if (isKey(kind, cue[0], goesOn ? rest + wrapped : rest)) {
      found.push({ start: kind === 'webhook' ? cueEnd : index, end, kind, doubtful })
      if (goesOn) found.push({ start: end + wrapping.length - wrapped.length, end: end + wrapping.length, kind, doubtful: true })
    }
    const paired = matchAt(AWS_SECRET, text, end)?.[0]
    if (paired) found.push({ start: end + paired.length - 40, end: end + paired.length, kind, doubtful })
    return end
  })
  sifted.atEach(TELEGRAM_CUES, ({ index }, end) => {
    const id = matchAt(TELEGRAM_ID, text, index)?.[1]
    if (id) found.push({ start: index - id.length, end, kind: 'api-key', doubtful: false })
    return end
  })
  atEachMatch(ZHIPU_SECRET, text, ({ index }, end) => {
    found.push({ start: index - ZHIPU_ID_LENGTH, end, kind: 'api-key', doubtful: false })
    return end
  })
  return found
}
