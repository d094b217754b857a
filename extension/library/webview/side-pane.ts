import { t } from '../../../core/base/messages.ts'
import { button, type Child, html, redraw } from './dom.ts'

const TABS = ['detail', 'timeline'] as const
type Tab = (typeof TABS)[number]

/** Two tabs beside the shelves: the chosen card, and the timeline. */
export class SidePane {
  readonly element: HTMLElement
  private readonly tabs = { detail: this.tab('detail', t('Details')), timeline: this.tab('timeline', t('Timeline')) }
  private readonly panels = { detail: this.panel('detail'), timeline: this.panel('timeline') }
  private current: Tab = 'timeline'
  private cardId: string | undefined

  constructor() {
    const tabList = html('div', { class: 'tabs', role: 'tablist' }, this.tabs.detail, this.tabs.timeline)
    tabList.addEventListener('keydown', ({ key }) => {
      if (key !== 'ArrowLeft' && key !== 'ArrowRight') return
      this.open(this.current === 'detail' ? 'timeline' : 'detail')
      this.tabs[this.current].focus()
    })
    this.element = html('aside', { class: 'side' }, tabList, this.panels.detail, this.panels.timeline)
    this.clearDetail()
    this.open(this.current)
  }

  open(tab: Tab): void {
    this.current = tab
    for (const name of TABS) {
      this.tabs[name].setAttribute('aria-selected', String(name === tab))
      this.tabs[name].tabIndex = name === tab ? 0 : -1
      this.panels[name].hidden = name !== tab
    }
  }

  /** A different card is shown from the top. An update of the same card keeps the scroll position. */
  showDetail(cardId: string | undefined, content: Child[]): void {
    const panel = this.panels.detail
    const isSameCard = cardId === this.cardId
    const scrollTop = isSameCard ? panel.scrollTop : 0
    const isUnfolded = isSameCard && panel.querySelector('details')?.open
    for (const child of content) if (child instanceof HTMLDetailsElement) child.open = Boolean(isUnfolded)
    redraw(panel, ...content)
    panel.scrollTop = scrollTop
    this.cardId = cardId
  }

  clearDetail(): void {
    this.showDetail(undefined, [
      html('p', { class: 'quiet' }, t('Choose a ticket to see its purpose, origin, versions and use.')),
    ])
  }

  showTimeline(content: HTMLElement): void {
    redraw(this.panels.timeline, content)
  }

  private tab(name: Tab, title: string): HTMLElement {
    return button({ id: `${name}-tab`, role: 'tab', 'aria-controls': name }, () => this.open(name), title)
  }

  private panel(name: Tab): HTMLElement {
    return html('div', { id: name, role: 'tabpanel', tabindex: 0, 'aria-labelledby': `${name}-tab` })
  }
}
