import { t } from '../../../base/messages.ts'
import { messageOf } from '../../../base/refusal.ts'
import type { Desk } from '../../../store/desk.ts'
import { checkHost } from './host-checks.ts'
import { checkConnection, checkHome, checkInjector, checkRuns, checkSwitches, checkVersions } from './install-checks.ts'
import { checkErrors, checkOptions, checkRoots, checkState } from './library-checks.ts'
import { checkSessions, fixSessions } from './session-checks.ts'
import { failure, type Section, type Verdict } from './verdict.ts'

type Check = (desk: Desk, cwds: string[], signal?: AbortSignal) => Verdict[] | Promise<Verdict[]>

interface DiagnoseOptions {
  signal?: AbortSignal
  /** Mends the sessions that DSH 0.2 cannot open. */
  fix?: boolean
}

const MARKS = { ok: '✓', warning: '!', error: '✗' }

/** Examines an installation as seen from the working folders `cwds`. A check that cannot run is itself a finding. */
export async function diagnose(desk: Desk, cwds: string[], { signal, fix }: DiagnoseOptions = {}): Promise<Section[]> {
  const attempt = async (check: Check): Promise<Verdict[]> => {
    try {
      return await check(desk, cwds, signal)
    } catch (error) {
      signal?.throwIfAborted()
      return [failure(messageOf(error))]
    }
  }
  const section = async (id: Section['id'], title: string, ...checks: Check[]): Promise<Section> => ({
    id,
    title,
    verdicts: (await Promise.all(checks.map(attempt))).flat(),
  })

  return Promise.all([
    section('home', t("DSH's home"), checkHome),
    section('plugin', t('Plugin'), checkConnection, checkSwitches, checkRuns, checkInjector),
    section('versions', t('Versions'), checkVersions, checkHost),
    section('options', t('Options'), checkOptions),
    section('roots', t('Roots'), checkRoots),
    section('state', t('State'), checkState),
    section('sessions', t('Sessions'), fix ? fixSessions : checkSessions),
    section('errors', t('Last errors'), checkErrors),
  ])
}

export function describeReport(sections: Section[]): string {
  const describe = ({ level, summary, advice }: Verdict): string =>
    `  ${MARKS[level]} ${summary}${advice ? `\n    ${advice}` : ''}`
  return sections.map(({ title, verdicts }) => [title, ...verdicts.map(describe)].join('\n')).join('\n\n')
}
