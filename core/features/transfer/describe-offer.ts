import { t } from '../../base/messages.ts'
import type { Offer } from './list-offers.ts'

/** Short facts about an offer, the most important first. */
export function describeOffer(offer: Offer): string[] {
  const { tokens, files, overlaps, needs } = offer
  const namesOf = (isCopy: boolean): string =>
    overlaps.flatMap(({ name, nearCopy }) => (nearCopy === isCopy ? name : [])).join(', ')
  return [
    describeStatus(offer),
    namesOf(true) && t('does the same task as your {0}', namesOf(true)),
    namesOf(false) && t('overlaps your {0}', namesOf(false)),
    t('about {0} tokens when loaded, {1} in the catalog', tokens.body, tokens.catalog),
    files > 0 && t('{0} files', files + 1),
    needs.length > 0 && t('refers to {0}', needs.join(', ')),
  ].filter((fact) => typeof fact === 'string' && fact !== '') as string[]
}

function describeStatus({ status, message = '' }: Offer): string | undefined {
  if (status === 'present') return t('already here')
  if (status === 'update') return t('updates your copy')
  if (status === 'replaces') return t('has the name of one of your skills')
  return status === 'refused' ? t('cannot be imported: {0}', message) : undefined
}
