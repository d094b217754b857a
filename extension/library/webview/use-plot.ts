import { t } from '../../../core/base/messages.ts'
import { html } from './dom.ts'
import { formatDay, formatNumber, usesText } from './wording.ts'

/** One column a day, ending today. */
export function usePlot(dailyUses: number[]): HTMLElement {
  const total = dailyUses.reduce((sum, uses) => sum + uses, 0)
  if (total === 0) return html('p', { class: 'quiet' }, t('No use in the last {0} days.', dailyUses.length))

  const peak = Math.max(...dailyUses)
  const dayOf = (index: number): string => formatDay(new Date().setDate(new Date().getDate() - (dailyUses.length - 1 - index)))
  const readings = dailyUses.map((uses, index) => `${dayOf(index)}: ${usesText(uses)}`)
  const columns = dailyUses.map((uses, index) => {
    const column = html('span', { title: readings[index] })
    column.style.setProperty('--share', `${(100 * uses) / peak}%`)
    return column
  })
  const spoken = readings.filter((_, index) => dailyUses[index]).join('; ')
  return html(
    'figure',
    { class: 'plot' },
    html('div', { class: 'plot-columns', role: 'img', 'aria-label': spoken }, ...columns),
    html(
      'figcaption',
      {},
      html('span', {}, dayOf(0)),
      html('span', {}, t('{0} in all, at most {1} a day', formatNumber(total), formatNumber(peak))),
      html('span', {}, t('Today')),
    ),
  )
}
