import { t } from '../../base/messages.ts'
import { CLIENT_CODE_FILE, HOST_CODE_FILE, type SkillCode } from '../../library/skills/skill-code.ts'
import { findInvisibleText } from '../../text/invisible-text.ts'
import { fingerprintOf } from './approval.ts'
import { inspectCode } from './inspect-code.ts'

/** Names come from untrusted code, so unusual names are quoted. Otherwise a name could add lines to the report. */
function listed(names: string[]): string {
  const quote = (name: string): string =>
    /^[\w.-]{1,64}$/.test(name) ? name : JSON.stringify(name.slice(0, 64)).replace(/[^ -~]/g, '?')
  return names.length === 0 ? t('none') : names.map(quote).join(', ')
}

/** What the user should know before approving this code, one fact per line. */
export function describeCode({ host, client, hashes }: SkillCode): string[] {
  const { tools, services, hasComputedNames, syntaxError } = inspectCode(host.toString())
  const hidesText = [host, client].some((file) => file && findInvisibleText(file.toString()).length > 0)
  return [
    t('SHA-256: {0}', fingerprintOf(hashes)),
    t('Tools it registers: {0}', listed(tools.map(({ name }) => name))),
    t('Services it asks for: {0}', listed(services)),
    ...(hasComputedNames ? [t('Some names are worked out only when it runs, so these lists are not complete.')] : []),
    ...(syntaxError === undefined
      ? []
      : [t('It does not parse, so it will not start: {0}', syntaxError.replace(/[^ -~]/g, '?'))]),
    ...(hidesText ? [t('It holds invisible characters, which can make code read differently from how it runs.')] : []),
    ...(client ? [t('It has browser code, which DSH Web asks you to allow as well.')] : []),
  ]
}

/** The description as comments, then plugin.js and plugin.client.js in full. */
export function codeReport(code: SkillCode): string {
  const files: [string, Buffer | undefined][] = [
    [HOST_CODE_FILE, code.host],
    [CLIENT_CODE_FILE, code.client],
  ]
  return [
    describeCode(code)
      .map((line) => `// ${line}\n`)
      .join(''),
    ...files.flatMap(([name, source]) => (source ? `// ==> ${name} <==\n${source.toString()}` : [])),
  ].join('\n')
}
