import { t } from '../../../core/base/messages.ts'
import { STATUSES } from '../../../core/library/status.ts'
import { type Card, SECTIONS } from '../protocol.ts'
import type { Filters } from './arrange.ts'
import { button, html, redraw } from './dom.ts'
import { formatNumber, sectionName, stateName } from './wording.ts'

export class Toolbar {
  readonly element: HTMLElement
  readonly searchBox: HTMLInputElement
  private readonly chips = html('div', { class: 'chips', role: 'group', 'aria-label': t('Shelf') })
  private readonly stateMenu: HTMLSelectElement
  private readonly orderMenu: HTMLSelectElement
  private readonly onFilter: () => void
  private section: Filters['section'] = 'all'

  constructor(onFilter: () => void) {
    this.onFilter = onFilter
    this.searchBox = html('input', {
      type: 'search',
      placeholder: t('Search skills'),
      'aria-label': t('Search skills'),
      'aria-keyshortcuts': '/',
      spellcheck: 'false',
    })
    this.stateMenu = this.menu(t('State'), {
      any: t('Any state'),
      unused: t('Unused'),
      ...Object.fromEntries(STATUSES.map((state) => [state, stateName(state)])),
    })
    this.orderMenu = this.menu(t('Order'), {
      name: t('By name'),
      uses: t('Most used'),
      recent: t('Last used'),
      tokens: t('Costliest'),
    })
    this.element = html('div', { class: 'toolbar', role: 'search' }, this.searchBox, this.stateMenu, this.orderMenu, this.chips)
  }

  get query(): string {
    return this.searchBox.value.trim()
  }

  get filters(): Filters {
    return {
      section: this.section,
      state: this.stateMenu.value as Filters['state'],
      order: this.orderMenu.value as Filters['order'],
    }
  }

  clear(): void {
    this.searchBox.value = ''
    this.stateMenu.value = 'any'
    this.section = 'all'
  }

  /** Shows how many of the cards that were found each shelf holds. */
  update(cards: Card[]): void {
    this.orderMenu.options[0]!.text = this.query === '' ? t('By name') : t('Best match')
    redraw(
      this.chips,
      ...(['all', ...SECTIONS] as const).map((section) => {
        const count = section === 'all' ? cards.length : cards.filter((card) => card.section === section).length
        const attributes = {
          class: 'chip',
          'data-key': section,
          'data-section': section,
          'aria-pressed': String(section === this.section),
        }
        return button(
          attributes,
          () => {
            this.section = section
            this.onFilter()
          },
          section === 'all' ? t('All') : sectionName(section),
          ' ',
          html('b', {}, formatNumber(count)),
        )
      }),
    )
  }

  private menu(label: string, choices: Record<string, string>): HTMLSelectElement {
    const menu = html(
      'select',
      { 'aria-label': label },
      ...Object.entries(choices).map(([value, text]) => html('option', { value }, text)),
    )
    menu.addEventListener('change', this.onFilter)
    return menu
  }
}
