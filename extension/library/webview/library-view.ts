import { t } from '../../../core/base/messages.ts'
import type { Action, Card, FromPage, ToPage } from '../protocol.ts'
import { arrange, shelve } from './arrange.ts'
import { CardGrid } from './card-grid.ts'
import { costBar } from './cost-bar.ts'
import { actionButtons, detailView } from './detail.ts'
import { button, type Child, html, redraw } from './dom.ts'
import { Mira } from './mira.ts'
import { SidePane } from './side-pane.ts'
import { timelineView } from './timeline.ts'
import { Toolbar } from './toolbar.ts'
import { formatNumber, skillsText } from './wording.ts'

type Matches = Extract<ToPage, { type: 'matches' }>

/** The whole page. It stores the extension's data and the person's choices, and passes them to the components. */
export class LibraryView {
  private readonly send: (message: FromPage) => void
  private readonly tally = html('p', { class: 'tally', role: 'status' }, t('Reading the shelves…'))
  private readonly cost = html('section', { class: 'cost', 'aria-label': t('Tokens per request') })
  private readonly problems = html('div', { class: 'problems', role: 'alert' })
  private readonly notice = html('div', { class: 'notice', hidden: '' })
  private readonly toolbar = new Toolbar(() => this.refilter())
  private readonly side = new SidePane()
  private readonly mira = new Mira()
  private readonly grid = new CardGrid({
    onChoose: (cardId) => this.choose(cardId),
    onOpen: (cardId) => this.send({ type: 'act', cardId }),
  })

  private readonly cards = new Map<string, Card>()
  private firstSteps: Action[] = []
  private matches: Matches | undefined
  private chosenId: string | undefined

  constructor(page: HTMLElement, send: (message: FromPage) => void) {
    this.send = send
    const title = html('div', { class: 'title' }, html('h1', {}, html('span', { class: 'wordmark' }), t('Library')), this.tally)
    page.append(
      html('header', { class: 'masthead' }, title, this.cost),
      this.mira.element,
      html('main', {}, this.problems, this.toolbar.element, this.grid.element, this.notice),
      this.side.element,
    )
    this.listen(page)
  }

  receive(message: ToPage): void {
    switch (message.type) {
      case 'cards':
        for (const id of message.removed) this.cards.delete(id)
        for (const card of message.changed) this.cards.set(card.id, card)
        // `chosenId` is kept, so that a card that returns after an undo or a move is still chosen.
        if (this.chosenId === undefined || !this.cards.has(this.chosenId)) this.showNoDetail()
        return this.showCards()
      case 'matches':
        return message.query === this.toolbar.query ? this.showMatches(message) : undefined
      case 'detail': {
        const cardId = message.detail.card.id
        if (cardId !== this.chosenId) return
        const act = (actionId: string): void => this.send({ type: 'act', cardId, actionId })
        this.side.showDetail(
          cardId,
          detailView(message.detail, act, (id) => this.goTo(id)),
        )
        return this.mira.say(...message.detail.remark)
      }
      case 'cost':
        return redraw(this.cost, ...costBar(message.cost))
      case 'timeline':
        return this.side.showTimeline(timelineView(message.turns, (id) => this.goTo(id)))
      case 'setup':
        this.mira.element.hidden = !message.showsMira
        this.firstSteps = message.firstSteps
        redraw(this.problems, ...message.problems.map((problem) => html('p', { class: 'warning' }, problem)))
        if (!this.notice.hidden) this.showCards()
    }
  }

  private listen(page: HTMLElement): void {
    const { searchBox } = this.toolbar
    searchBox.addEventListener('input', (event) => {
      // Do not search during IME composition, such as half-typed pinyin.
      if (!event.isComposing) this.search()
    })
    searchBox.addEventListener('compositionend', () => this.search())
    searchBox.addEventListener('keydown', (event) => {
      if (event.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return
      event.preventDefault()
      this.grid.element.focus()
    })
    page.addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target === searchBox || event.ctrlKey || event.metaKey) return
      event.preventDefault()
      searchBox.focus()
      searchBox.select()
    })
  }

  private search(): void {
    const { query } = this.toolbar
    this.send({ type: 'search', query })
    if (query === '') this.showMatches(undefined)
  }

  private showMatches(matches: Matches | undefined): void {
    if (matches?.query !== this.matches?.query) this.grid.element.scrollTop = 0
    this.matches = matches
    this.showCards()
  }

  private refilter(): void {
    this.grid.element.scrollTop = 0
    this.showCards()
  }

  private showEverything(): void {
    this.toolbar.clear()
    this.search()
  }

  private showCards(): void {
    const { filters } = this.toolbar
    const found = arrange(this.cards, this.matches?.ids, filters)
    const shown = filters.section === 'all' ? found : found.filter(({ section }) => section === filters.section)
    this.toolbar.update(found)
    this.toolbar.element.hidden = this.cards.size === 0
    this.grid.element.hidden = shown.length === 0
    this.grid.show(
      this.matches && filters.order === 'name' ? [{ section: undefined, owner: undefined, cards: shown }] : shelve(shown),
    )
    this.notice.hidden = shown.length > 0
    if (shown.length === 0) redraw(this.notice, html('div', { class: 'blank-ticket' }), ...this.noticeContent())
    const tally = this.tallyOf(shown.length)
    // A screen reader would announce even an unchanged text.
    if (this.tally.textContent !== tally) this.tally.textContent = tally
  }

  private tallyOf(shown: number): string {
    if (this.matches?.isRough) return t('Searching names and descriptions while the skills are read…')
    if (this.matches?.isCut) return t('Showing the best {0} matches. Add a word to narrow them.', formatNumber(shown))
    if (shown < this.cards.size) return t('Showing {0} of {1}', formatNumber(shown), formatNumber(this.cards.size))
    return skillsText([...this.cards.values()].filter(({ section }) => section !== 'pending').length)
  }

  private noticeContent(): Child[] {
    if (this.matches?.isRough) return [html('h2', {}, t('Reading the skills…'))]
    if (this.cards.size > 0) {
      return [
        html('h2', {}, t('No skill matches')),
        button(
          { class: 'action', 'data-key': 'clear' },
          () => {
            this.showEverything()
            this.toolbar.searchBox.focus()
          },
          t('Show All Skills'),
        ),
      ]
    }
    return [
      html('h2', {}, t('No skills yet')),
      html(
        'p',
        {},
        t(
          'When DSH finishes a task of a few steps, it drafts a candidate for you to review. You can also write a skill or import some.',
        ),
      ),
      html('div', { class: 'actions' }, ...actionButtons(this.firstSteps, (actionId) => this.send({ type: 'act', actionId }))),
    ]
  }

  private choose(cardId: string): void {
    this.side.open('detail')
    if (cardId === this.chosenId) return
    this.chosenId = cardId
    this.grid.mark(cardId)
    this.send({ type: 'choose', cardId })
  }

  private showNoDetail(): void {
    this.side.clearDetail()
    this.mira.greet([...this.cards.values()])
  }

  /** Goes to a card that the timeline or the lineage mentions. Clears the filters, which might hide the card. */
  private goTo(cardId: string): void {
    this.showEverything()
    this.choose(cardId)
    this.grid.reveal()
    this.grid.element.focus()
  }
}
