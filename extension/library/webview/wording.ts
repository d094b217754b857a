import { t } from '../../../core/base/messages.ts'
import type { Status } from '../../../core/library/status.ts'
import type { Card, Section } from '../protocol.ts'

const locale = document.documentElement.lang
const WHOLE = new Intl.NumberFormat(locale)
const SHORT = new Intl.NumberFormat('en', { notation: 'compact' })
const DAY = new Intl.DateTimeFormat(locale, { month: 'short', day: 'numeric' })
const MOMENT = new Intl.DateTimeFormat(locale, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' })

export const formatNumber = (value: number): string => WHOLE.format(value)
export const formatDay = (at: number): string => DAY.format(at)
export const formatMoment = (at: number): string => MOMENT.format(at)

export function sectionName(section: Section): string {
  return { pending: t('Pending'), session: t('Session'), project: t('Project'), user: t('User') }[section]
}

export function sectionMeaning(section: Section): string {
  return {
    pending: t('The agent sees none of these until you accept'),
    session: t('Private to one DSH session'),
    project: t('For work in one project'),
    user: t('For every session and project'),
  }[section]
}

export function stateName(state: Status): string {
  return {
    broken: t('Broken'),
    unchecked: t('Too large to check'),
    unreviewed: t('Unreviewed'),
    unapproved: t('Needs approval'),
    suspect: t('Suspect'),
    hidden: t('Hidden'),
    disabled: t('Disabled'),
    injected: t('Injected'),
    pinned: t('Pinned'),
    tool: t('Tool'),
  }[state]
}

export function stampsOf({ kind, states }: Card): string[] {
  if (kind !== undefined) return [kind]
  return states.length > 0 ? states.map(stateName) : [t('Ready')]
}

export function usesText(uses: number): string {
  if (uses === 0) return t('never used')
  return uses === 1 ? t('1 use') : t('{0} uses', formatNumber(uses))
}

export function tokensText(tokens: number): string {
  return t('≈{0} tokens', SHORT.format(tokens))
}

export function skillsText(count: number): string {
  return count === 1 ? t('1 skill') : t('{0} skills', formatNumber(count))
}
