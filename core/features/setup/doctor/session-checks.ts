import { t } from '../../../base/messages.ts'
import type { Desk } from '../../../store/desk.ts'
import { BACKUP_SUFFIX, findUnreadableSessions, mendSessions } from '../old-sessions/old-sessions.ts'
import { failure, ok, type Verdict, warning } from './verdict.ts'

export async function checkSessions(desk: Desk, _cwds?: string[], signal?: AbortSignal): Promise<Verdict[]> {
  const { length } = await findUnreadableSessions(desk, signal)
  if (length === 0) return [ok(t('No session needs repair.'))]
  const summary =
    length === 1
      ? t('DSH 0.2 cannot open 1 session that an earlier Skill Desk wrote to.')
      : t('DSH 0.2 cannot open {0} sessions that an earlier Skill Desk wrote to.', length)
  const advice = t('Run "Repair Old Sessions" in the editor, or "skill-desk doctor --fix". Each original is kept.')
  return [{ ...warning(summary, advice), remedy: 'mend-sessions' }]
}

export async function fixSessions(desk: Desk): Promise<Verdict[]> {
  const { mended, live, failed } = await mendSessions(desk)
  const verdicts = failed.map(({ path, reason }) => failure(t('{0} could not be repaired: {1}', path, reason)))
  if (live > 0)
    verdicts.unshift(
      warning(t('Sessions left alone because a running DSH has them open: {0}.', live), t('Quit that DSH and try again.')),
    )
  if (mended > 0)
    verdicts.unshift(
      ok(t('Sessions repaired: {0}. Each original is kept beside its log, with the ending {1}.', mended, BACKUP_SUFFIX)),
    )
  return verdicts.length > 0 ? verdicts : [ok(t('No session needs repair.'))]
}
