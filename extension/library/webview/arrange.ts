import type { Status } from '../../../core/library/status.ts'
import { type Card, type Section, SECTIONS } from '../protocol.ts'

export type Order = 'name' | 'uses' | 'recent' | 'tokens'

export interface Filters {
  section: Section | 'all'
  state: Status | 'unused' | 'any'
  order: Order
}

const NAMES = new Intl.Collator('en', { numeric: true })
const COMPARE: Record<Order, (a: Card, b: Card) => number> = {
  name: (a, b) => NAMES.compare(a.name, b.name),
  uses: (a, b) => b.uses - a.uses,
  recent: (a, b) => (b.lastUsedAt ?? 0) - (a.lastUsedAt ?? 0),
  tokens: (a, b) => (b.tokens ?? 0) - (a.tokens ?? 0),
}

function hasState(card: Card, state: Filters['state']): boolean {
  if (state === 'unused') return card.isUnused === true
  return state === 'any' || card.states.includes(state)
}

/** Applies the search and the state filter. If the order is by name, search matches keep their rank instead. */
export function arrange(cards: Map<string, Card>, matches: string[] | undefined, { state, order }: Filters): Card[] {
  const found = matches?.flatMap((id) => cards.get(id) ?? []) ?? [...cards.values()].sort(COMPARE.name)
  const kept = found.filter((card) => hasState(card, state))
  return order === 'name' ? kept : kept.sort(COMPARE[order])
}

export interface Shelf {
  /** Absent for search matches, which are shown in rank order and not by shelf. */
  section: Section | undefined
  owner: Card['owner']
  cards: Card[]
}

/** Groups cards by section, with one shelf for each session and each project. */
export function shelve(cards: Card[]): Shelf[] {
  return SECTIONS.flatMap((section) =>
    [
      ...Map.groupBy(
        cards.filter((card) => card.section === section),
        (card) => card.owner?.id,
      ).values(),
    ].map((owned) => ({ section, owner: owned[0]?.owner, cards: owned })),
  )
}
