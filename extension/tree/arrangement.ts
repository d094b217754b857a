import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Use } from '../../core/library/activity/uses.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Status } from '../../core/library/status.ts'
import { searchByName } from '../../core/text/name-search.ts'
import { joinFacts, useLabel } from '../dialogs/labels.ts'
import type { Model } from '../model/model.ts'

const DAY_MS = 86_400_000

interface Choice<T> {
  label: () => string
  of: (model: Model, skill: Skill) => T
}

function lastUse(model: Model, { path }: Skill): number {
  const at = model.usageOf(path)?.last.at
  return at === undefined ? 0 : Date.parse(at)
}

function usedBy(way: Use['how']): Choice<boolean> {
  return {
    label: () => useLabel(way),
    of: (model, { path }) => model.usageOf(path)?.uses.some(({ how }) => how === way) ?? false,
  }
}

function withStatus(label: () => string, ...wanted: Status[]): Choice<boolean> {
  return { label, of: (model, skill) => model.statusesOf(skill).some((status) => wanted.includes(status)) }
}

/** The higher the number, the earlier the row. Ties go by name. */
export const ORDERS = {
  name: { label: () => t('Name'), of: () => 0 },
  mostUsed: { label: () => t('Most used'), of: (model, { path }) => model.usageOf(path)?.count ?? 0 },
  leastUsed: { label: () => t('Least used'), of: (model, { path }) => -(model.usageOf(path)?.count ?? 0) },
  lastUsed: { label: () => t('Last used'), of: lastUse },
  lastChanged: { label: () => t('Last changed'), of: (_model, { modifiedAt }) => modifiedAt },
} satisfies Record<string, Choice<number>>

export const FILTERS = {
  injected: { label: () => t('Injected'), of: (model, skill) => model.isSelected(skill) },
  broken: withStatus(() => t('Broken or hidden'), 'broken', 'unchecked', 'hidden'),
  unreviewed: withStatus(() => t('Unreviewed'), 'unreviewed'),
  suspect: withStatus(() => t('Suspect'), 'suspect'),
  tool: withStatus(() => t('Tool skills'), 'tool'),
  pinned: withStatus(() => t('Pinned'), 'pinned'),
  disabled: withStatus(() => t('Disabled'), 'disabled'),
  neverUsed: { label: () => t('Never used'), of: (model, { path }) => !model.usageOf(path) },
  unused: { label: () => t('Unused'), of: (model, skill) => model.isUnused(skill) },
  recent: { label: () => t('Used this week'), of: (model, skill) => lastUse(model, skill) > Date.now() - 7 * DAY_MS },
  loaded: usedBy('loaded'),
  invoked: usedBy('invoked'),
  picked: usedBy('picked'),
} satisfies Record<string, Choice<boolean>>

export type Order = keyof typeof ORDERS
export type Filter = { state: keyof typeof FILTERS } | { text: string }

/** How the tree sorts and filters skills. The order is remembered; a filter is not, since it hides rows. */
export class Arrangement {
  private chosenFilter: Filter | undefined
  private readonly model: Model
  private readonly memory: vscode.Memento
  private readonly changed = new vscode.EventEmitter<void>()
  readonly onDidChange = this.changed.event

  constructor(model: Model, memory: vscode.Memento) {
    this.model = model
    this.memory = memory
  }

  get order(): Order {
    const order = this.memory.get<Order>('order', 'name')
    return order in ORDERS ? order : 'name'
  }

  get isFiltered(): boolean {
    return this.chosenFilter !== undefined
  }

  async setOrder(order: Order): Promise<void> {
    await this.memory.update('order', order)
    this.changed.fire()
  }

  setFilter(filter: Filter | undefined): void {
    this.chosenFilter = filter
    this.changed.fire()
  }

  describe(): string {
    const filter = this.chosenFilter
    return joinFacts(
      filter && ('text' in filter ? `"${filter.text}"` : FILTERS[filter.state].label()),
      this.order !== 'name' && ORDERS[this.order].label(),
    )
  }

  filter(skills: Skill[]): Skill[] {
    const filter = this.chosenFilter
    if (!filter) return skills
    if ('state' in filter) return skills.filter((skill) => FILTERS[filter.state].of(this.model, skill))
    return searchByName(skills, filter.text, (skill) => skill, { needsEveryWord: true })
  }

  /** Unreviewed skills come first in every order, so that they are not missed on a later page. */
  sort(skills: Skill[]): Skill[] {
    const { of }: Choice<number> = ORDERS[this.order]
    const keyed = skills.map((skill) => ({
      skill,
      urgent: Number(FILTERS.unreviewed.of(this.model, skill)),
      key: of(this.model, skill),
    }))
    keyed.sort(
      (a, b) => b.urgent - a.urgent || b.key - a.key || Number(a.skill.name > b.skill.name) - Number(a.skill.name < b.skill.name),
    )
    return keyed.map(({ skill }) => skill)
  }
}
