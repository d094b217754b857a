import type { Mention } from '../protocol.ts'
import { button, html } from './dom.ts'

export type GoTo = (cardId: string) => void

/** A skill's name, which leads to its card where it has one. */
export function mention({ name, cardId }: Mention, goTo: GoTo): HTMLElement {
  if (cardId === undefined) return html('span', { class: 'mention', title: name }, name)
  return button({ class: 'mention', title: name, 'data-key': cardId }, () => goTo(cardId), name)
}
