import type { Mention } from '../protocol.ts'
import { button, html } from './dom.ts'

export type GoTo = (cardId: string) => void

/** Shows a skill's name, as a link if the skill has a card. */
export function mention({ name, cardId }: Mention, goTo: GoTo): HTMLElement {
  if (cardId === undefined) return html('span', { class: 'mention', title: name }, name)
  return button({ class: 'mention', title: name, 'data-key': cardId }, () => goTo(cardId), name)
}
