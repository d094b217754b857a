import { t } from '../../../core/messages.ts'
import type { Detail, Relative } from '../protocol.ts'
import { html, svg } from './dom.ts'
import { type GoTo, mention } from './mention.ts'

const PER_ROW = 3

/** Square lines from the middle of one edge to the middle of each of `count` columns on the other. */
function branches(count: number, towards: 'up' | 'down'): SVGElement {
  const [trunk, tips] = towards === 'up' ? [20, 0] : [0, 20]
  const d = Array.from({ length: count }, (_, column) => `M50 ${trunk}V10H${(100 * (column + 0.5)) / count}V${tips}`).join('')
  return svg(
    'svg',
    { class: 'branches', viewBox: '0 0 100 20', preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    svg('path', { d }),
  )
}

function generation(label: string, relatives: Relative[], goTo: GoTo): HTMLElement {
  return html(
    'ul',
    { class: 'generation', 'aria-label': label },
    ...relatives.map((relative) => html('li', {}, mention(relative, goTo), html('small', {}, relative.relation))),
  )
}

/** What a skill came from above it, and what came from it below. */
export function lineageGraph({ card, parents, children }: Detail, goTo: GoTo): HTMLElement {
  return html(
    'div',
    { class: 'lineage' },
    parents.length > 0 && generation(t('Came from'), parents, goTo),
    parents.length > 0 && branches(Math.min(parents.length, PER_ROW), 'up'),
    html('span', { class: 'lineage-self' }, card.name),
    children.length > 0 && branches(Math.min(children.length, PER_ROW), 'down'),
    children.length > 0 && generation(t('Led to'), children, goTo),
    parents.length + children.length === 0 && html('small', {}, t('The first of its line.')),
  )
}
