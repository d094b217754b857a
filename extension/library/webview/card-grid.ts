import { t } from '../../../core/base/messages.ts'
import type { Shelf } from './arrange.ts'
import { html } from './dom.ts'
import { HEADING_HEIGHT, layOut, ROW_HEIGHT, type Slot, slotAfterKey } from './grid-layout.ts'
import { shelfFrame, ticket } from './ticket.ts'

/** Drawn beyond each edge, so that a fast scroll shows no gap. */
const OVERSCAN = 3 * ROW_HEIGHT

export interface GridEvents {
  onChoose: (cardId: string) => void
  onOpen: (cardId: string) => void
}

/** The cards as one list box. Only the visible cards and the chosen card are in the DOM. */
export class CardGrid {
  readonly element: HTMLElement
  private readonly sheet = html('div', { class: 'sheet', role: 'presentation' })
  private readonly frames = html('div', { role: 'presentation' })
  private readonly drawn = new Map<Slot, HTMLElement>()
  private readonly events: GridEvents
  private shelves: Shelf[] = []
  private layout = layOut([], 0)
  private chosenId: string | undefined
  private chosen: Slot | undefined

  constructor(events: GridEvents) {
    this.events = events
    this.element = html('div', { class: 'grid', role: 'listbox', tabindex: 0, 'aria-label': t('Skills') }, this.sheet)
    this.element.addEventListener('scroll', () => this.draw(), { passive: true })
    this.element.addEventListener('keydown', (event) => this.onKey(event))
    this.element.addEventListener('focus', () => {
      if (this.element.matches(':focus-visible') && !this.chosen) this.step(this.layout.slots[0])
    })
    new ResizeObserver(() => this.show(this.shelves)).observe(this.element)
  }

  show(shelves: Shelf[]): void {
    this.shelves = shelves
    this.layout = layOut(shelves, this.sheet.clientWidth)
    this.sheet.style.height = `${this.layout.height}px`
    this.sheet.style.setProperty('--card-width', `${this.layout.cardWidth}px`)
    this.frames.replaceChildren(
      ...this.layout.shelves.map(({ shelf, top, height }) => {
        const frame = shelfFrame(shelf)
        Object.assign(frame.style, { top: `${top}px`, height: `${height}px` })
        return frame
      }),
    )
    this.sheet.replaceChildren(this.frames)
    this.drawn.clear()
    this.mark(this.chosenId)
  }

  mark(cardId: string | undefined): void {
    this.chosenId = cardId
    this.chosen = this.layout.slots.find(({ card }) => card.id === cardId)
    this.draw()
  }

  /** Scrolls no further than it takes to show the chosen card. */
  reveal(): void {
    if (!this.chosen) return
    const { scrollTop, clientHeight } = this.element
    const { top } = this.chosen
    this.element.scrollTop = Math.min(Math.max(scrollTop, top + ROW_HEIGHT - clientHeight), top - HEADING_HEIGHT)
  }

  private draw(): void {
    const from = this.element.scrollTop - OVERSCAN
    const to = this.element.scrollTop + this.element.clientHeight + OVERSCAN
    const wanted = new Set(this.layout.slots.filter((slot) => slot === this.chosen || (slot.top >= from && slot.top <= to)))
    for (const [slot, element] of this.drawn) {
      if (wanted.has(slot)) continue
      element.remove()
      this.drawn.delete(slot)
    }
    // Backwards, so that each new ticket goes in before its successor and the page stays in reading order.
    let successor: HTMLElement | null = null
    for (const slot of [...wanted].reverse()) {
      const element: HTMLElement = this.drawn.get(slot) ?? this.sheet.insertBefore(this.place(slot), successor)
      this.drawn.set(slot, element)
      element.setAttribute('aria-selected', String(slot === this.chosen))
      successor = element
    }
    if (this.chosen) this.element.setAttribute('aria-activedescendant', `card-${this.chosen.index}`)
    else this.element.removeAttribute('aria-activedescendant')
  }

  private place({ card, index, left, top }: Slot): HTMLElement {
    const element = ticket(card)
    element.id = `card-${index}`
    element.setAttribute('aria-posinset', String(index + 1))
    element.setAttribute('aria-setsize', String(this.layout.slots.length))
    Object.assign(element.style, { left: `${left}px`, top: `${top}px` })
    // Uses `mousedown`, because `click` is lost if an update redraws the ticket between press and release.
    element.addEventListener('mousedown', ({ button }) => button === 0 && this.events.onChoose(card.id))
    // A screen reader sends only `click`.
    element.addEventListener('click', () => this.events.onChoose(card.id))
    element.addEventListener('dblclick', () => this.events.onOpen(card.id))
    return element
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    if (event.key === 'Enter' && this.chosen) return this.events.onOpen(this.chosen.card.id)
    const from = this.chosen ?? this.layout.slots[0]
    const rowsInView = Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT))
    const next = from && slotAfterKey(this.layout, from, event.key, rowsInView)
    if (!next) return
    event.preventDefault()
    this.step(this.chosen ? next : from)
  }

  private step(slot: Slot | undefined): void {
    if (!slot) return
    this.events.onChoose(slot.card.id)
    this.reveal()
  }
}
