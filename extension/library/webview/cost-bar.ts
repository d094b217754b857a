import { t } from '../../../core/base/messages.ts'
import type { Cost } from '../protocol.ts'
import { html } from './dom.ts'
import { formatNumber } from './wording.ts'

/** The minimum scale in tokens, so that a few tokens do not fill the bar. */
const SMALLEST_SCALE = 1000

/** Draws two bars on one scale: the tokens that skills add to each request, and the tokens that stock DSH would add. */
export function costBar({ catalog, injected, stock, connected }: Cost): HTMLElement[] {
  const now = catalog + injected
  const segment = (kind: string, tokens: number): HTMLElement | false => {
    const element = html('span', { class: `segment ${kind}` })
    element.style.width = `${(100 * tokens) / Math.max(now, stock, SMALLEST_SCALE)}%`
    return tokens > 0 && element
  }
  const row = (label: string, tokens: number, ...segments: (HTMLElement | false)[]): HTMLElement =>
    html(
      'div',
      { class: 'cost-row' },
      html('span', {}, label),
      html('span', { class: 'track' }, ...segments),
      html('b', {}, `≈${formatNumber(tokens)}`),
    )
  const key = (kind: string, text: string): HTMLElement =>
    html('span', { class: 'key' }, html('i', { class: `segment ${kind}` }), text)

  return [
    html(
      'div',
      { class: 'cost-head' },
      html('h2', {}, t('Tokens per request')),
      key('catalog', t('catalog {0}', formatNumber(catalog))),
      key('injected', t('injected {0}', formatNumber(injected))),
      !connected && html('em', {}, t('Not connected to DSH')),
      now > 0 && stock >= 2 * now && html('strong', {}, t('{0}× smaller', formatNumber(Math.floor(stock / now)))),
    ),
    row(t('Now'), now, segment('catalog', catalog), segment('injected', injected)),
    row(t('Stock DSH'), stock, segment('stock', stock)),
  ]
}
