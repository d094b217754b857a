import { t } from '../../../base/messages.ts'
import type { Trigger, Triggers } from './triggers.ts'

export function describeTriggers({ tried, listed, isModelInvocable }: Triggers): string {
  if (!isModelInvocable) return t('The model is never told of it, because it has disable-model-invocation.')
  if (tried === 0) return t('No request of yours is on record yet.')
  return t('It would have been listed for {0} of your last {1} requests.', listed.length, tried)
}

/** What became of the skill for one request. */
export function describeTrigger({ place, rivals, pushesOut }: Trigger): string {
  if (place === undefined) return rivals.length > 0 ? t('Not listed. These are: {0}.', rivals.join(', ')) : t('Not listed.')
  const listed = place === 1 ? t('Listed first.') : t('Listed after {0}.', rivals.slice(0, place - 1).join(', '))
  return pushesOut.length > 0 ? `${listed} ${t('It pushes out {0}.', pushesOut.join(', '))}` : listed
}
