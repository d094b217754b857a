import { t } from '../../../core/base/messages.ts'
import type { Card } from '../protocol.ts'
import type { Shelf } from './arrange.ts'
import { html } from './dom.ts'
import { formatNumber, sectionMeaning, sectionName, stampsOf, tokensText, usesText } from './wording.ts'

export function ticket(card: Card): HTMLElement {
  const stamps = stampsOf(card)
  const figures = [
    card.section !== 'pending' && usesText(card.uses),
    card.tokens !== undefined && tokensText(card.tokens),
  ].filter((figure) => figure !== false)
  const spoken = [card.name, sectionName(card.section), card.owner?.title, ...stamps, ...figures].filter(Boolean).join(', ')
  return html(
    'div',
    {
      class: 'ticket',
      role: 'option',
      'aria-label': spoken,
      'aria-description': card.summary,
      'data-section': card.section,
      'data-state': card.states[0],
    },
    html(
      'div',
      { class: 'ticket-face' },
      html(
        'div',
        { class: 'stub' },
        html('span', { class: 'punch' }),
        html('span', { class: 'stub-name' }, sectionName(card.section)),
      ),
      html(
        'div',
        { class: 'ticket-text' },
        html('div', { class: 'ticket-name', title: card.name }, card.name),
        html('div', { class: 'ticket-summary' }, card.summary),
        html(
          'div',
          { class: 'ticket-foot' },
          html('span', { class: 'stamp' }, stamps[0], stamps.length > 1 && ` +${stamps.length - 1}`),
          html('span', { class: 'figures' }, figures.join(' · ')),
        ),
      ),
    ),
  )
}

/** The sign above a shelf's tickets and the plank below them. Each ticket names its shelf to a screen reader. */
export function shelfFrame({ section, owner, cards }: Shelf): HTMLElement {
  return html(
    'div',
    { class: 'shelf', 'data-section': section ?? 'user', 'aria-hidden': 'true' },
    html(
      'div',
      { class: 'shelf-sign' },
      html(
        'span',
        { class: 'plaque' },
        section ? sectionName(section) : t('Best match'),
        html('span', {}, formatNumber(cards.length)),
      ),
      owner !== undefined && html('span', { class: 'shelf-owner' }, owner.title),
      section !== undefined && html('span', { class: 'shelf-meaning' }, sectionMeaning(section)),
    ),
  )
}
