import { t } from '../../../core/base/messages.ts'
import type { Detail } from '../protocol.ts'
import { button, html } from './dom.ts'

/** One row for each version, and in it one column for each use. A column is as high as its turn's tokens, and opens that turn. */
export function outcomePlot(versions: Detail['outcomes'], act: (actionId: string) => void): HTMLElement {
  const peak = Math.max(1, ...versions.flatMap(({ points }) => points.map(({ tokens }) => tokens)))
  const column = ({ actionId, label, tokens, wentBadly }: Detail['outcomes'][number]['points'][number]): HTMLElement => {
    const point = button(
      { class: wentBadly ? 'bad' : undefined, title: label, 'aria-label': label, 'data-key': actionId },
      () => act(actionId),
      wentBadly && '✗',
    )
    point.style.setProperty('--share', `${(100 * tokens) / peak}%`)
    return point
  }
  return html(
    'div',
    { class: 'outcomes' },
    ...versions.map(({ label, summary, points }) =>
      html(
        'figure',
        {},
        html('b', {}, label),
        html('div', { class: 'outcome-points', role: 'group', 'aria-label': label }, ...points.map(column)),
        html('figcaption', {}, summary),
      ),
    ),
    html('small', {}, t('Each column is one use, as high as its tokens. ✗ went badly. Choose one to open its turn.')),
  )
}
