import { t } from '../../base/messages.ts'
import { finding, type Finding, replacing } from '../../text/front-matter/finding.ts'
import { findInvisibleText } from '../../text/invisible-text.ts'
import { type Span, spanAt, touches } from '../../text/text-edits.ts'
import { findingsAt } from './repeats.ts'

const HOME_FOLDER = /(?:\/home\/|\/Users\/|\\Users\\{1,2})([\p{L}\p{N}_][\p{L}\p{N}_.-]*)(?=[\\/])[^\s"'`<>()[\]{}|,;，。]*/gu
/** Matches the text before a home folder that starts a path. It rules out URLs and relative paths. */
const PATH_START = /(?:^|[^\w./~})>\\-]|file:\/\/)((?:\/mnt)?\/[a-z]|\/?[A-Za-z]:\\?)?$/
const ANYONE =
  /^(?:(?:your|my|some|app)?[-_]?(?:user)?[-_]?(?:name)?\d?|you|me|alice|bob|(?:john|jane)[._]?(?:doe)?|dev(?:eloper)?|admin|x+|foo|example|test|public|shared|default|all)$/i
/** These accounts are the same on every machine that runs the image or service. */
const SERVICE_ACCOUNT = /^(?:app|agent|claude|coder|ec2-user|jovyan|linuxbrew|node|nonroot|runner|sandbox|site|ubuntu|vscode)$/

/** A real key is too long to be only such a run, and does not say what to do. */
const MADE_UP_SECRET = /^(?=.{0,23}$).*(?:abc123|123456|abcdef)|^(?:generate|change|replace|insert|paste)[-_][a-z]+[-_]/i

export function secretWarnings(text: string, secrets: Span[]): Finding[] {
  return secrets
    .filter(({ start, end }) => !MADE_UP_SECRET.test(text.slice(start, end)))
    .map((span) => {
      const message = t(
        'This looks like a secret, and DSH sends a skill to the model. Read it from an environment variable instead.',
      )
      return finding('text.secret', span, message, { cause: text.slice(span.start, span.end) })
    })
}

/** Messages quote the text and end up in CI logs, so a secret in one, whole or cut short, is masked. */
export function withoutSecrets(text: string, found: Finding, secrets: Span[]): Finding {
  if (secrets.length === 0 || found.code === 'text.secret') return found
  let { message } = found
  for (const { start, end } of secrets.filter((secret) => touches(secret, found))) {
    const index = message.indexOf(text.slice(start, Math.min(end, start + 4)))
    let length = 0
    while (index >= 0 && start + length < end && message[index + length] === text[start + length]) length++
    if (index >= 0) message = `${message.slice(0, index)}…${message.slice(index + length)}`
  }
  return { ...found, message }
}

export function invisibleWarnings(text: string): Finding[] {
  return findingsAt(findInvisibleText(text), (span) => {
    const first = text.codePointAt(span.start)!.toString(16).toUpperCase().padStart(4, '0')
    const message = t('Invisible text starts here (U+{0}): the model reads it, but you cannot see it. Remove it.', first)
    return finding('text.invisible', span, message, {
      cause: text.slice(span.start, span.end),
      choices: [replacing(t('Remove it'), span, '')],
    })
  })
}

export function machinePathWarnings(text: string): Finding[] {
  if (!text.includes('/home/') && !text.includes('Users')) return []
  const findings: Finding[] = []
  for (const { 0: written, 1: account, index } of text.matchAll(HOME_FOLDER)) {
    const start = PATH_START.exec(text.slice(Math.max(0, index - 16), index))
    if (!start || ANYONE.test(account!) || SERVICE_ACCOUNT.test(account!)) continue
    const drive = start[1]?.length ?? 0
    const message = t(
      'This path exists on one machine only. Use a path relative to the skill or the project, or start it with ~.',
    )
    findings.push(
      finding('text.machine-path', spanAt(index - drive, drive + written.replace(/[.:]+$/, '').length), message, {
        cause: account!,
      }),
    )
  }
  return findings
}
