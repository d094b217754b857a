import { t } from '../../../core/base/messages.ts'
import type { Card } from '../protocol.ts'
import { html } from './dom.ts'
import { formatNumber } from './wording.ts'

/** Mira, the librarian character, with her speech bubble. mira.css controls her animation and when she is hidden. */
export class Mira {
  private readonly speech = html('div', {})
  readonly element = html(
    'aside',
    { class: 'alcove', 'aria-label': t('Mira, the librarian'), hidden: '' },
    html('div', { class: 'window' }),
    html('div', { class: 'bubble' }, html('b', {}, t('Mira')), this.speech),
    html('div', { class: 'floor' }, html('div', { class: 'bookcase' }), html('div', { class: 'mira' })),
  )

  say(...sentences: string[]): void {
    this.speech.replaceChildren(...sentences.map((sentence) => html('p', {}, sentence)))
  }

  /** What she says while no card is chosen. */
  greet(cards: Card[]): void {
    const pending = cards.filter(({ section }) => section === 'pending').length
    if (cards.length === 0) this.say(t('The shelves are bare for now. Whatever you accept, I will keep here.'))
    else if (pending === 1) this.say(t('Welcome back. One candidate is waiting for your review.'))
    else if (pending > 1) this.say(t('Welcome back. {0} candidates are waiting for your review.', formatNumber(pending)))
    else this.say(t('Choose a ticket, and I will tell you what the records say.'))
  }
}
