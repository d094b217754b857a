import * as vscode from 'vscode'
import type { Context } from '../commands/context.ts'
import { plainTooltip } from '../dialogs/plain-text.ts'
import type { ModelField } from '../model/fields.ts'
import type { Model } from '../model/model.ts'
import type { Arrangement } from './arrangement.ts'
import { pendingGroup } from './pending-rows.ts'
import { listProblems, problemRow } from './problem-rows.ts'
import type { Row } from './row.ts'
import { sessionGroup } from './session-rows.ts'
import { projectGroup, userGroup } from './shelf-rows.ts'

type Group = 'pending' | 'session' | 'project' | 'user'
const SHELVES: Group[] = ['session', 'project', 'user']
const LONGEST_REDRAW_MS = 1000

/** The groups that show each field of the model. */
const SHOWN_IN: Record<ModelField, Group[]> = {
  pending: ['pending'],
  notes: ['pending'],
  broadRisks: ['pending'],
  requests: ['pending'],
  options: ['pending'],
  plugins: ['pending', 'session'],
  isConnected: ['pending', 'project', 'user'],
  sessions: ['session'],
  library: ['project', 'user'],
  selection: ['project', 'user'],
  disabled: SHELVES,
  records: SHELVES,
  usage: SHELVES,
  tools: SHELVES,
  outcomes: SHELVES,
  suspects: SHELVES,
  skillTrials: SHELVES,
  trials: [],
  format: [],
  damaged: [],
}

/**
 * The rows of the Skills view. A change redraws only the affected rows, because VS Code loses a click on a row that is being
 * redrawn, and delays a redraw by 200 ms if it follows another.
 */
export class Tree implements vscode.TreeDataProvider<Row> {
  private readonly model: Model
  private readonly groups: Record<Group, Row>
  private readonly parents = new WeakMap<Row, Row>()
  /** What VS Code was last given of each row. */
  private readonly drawnSnapshots = new WeakMap<Row, string>()
  private readonly drawnChildren = new WeakMap<Row, Row[]>()
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>()
  /** `done` resolves once VS Code has fetched the most recently changed rows. */
  private drawing: { done: Promise<void>; end(): void } | undefined
  /** The problems that the top level shows; absent until it has been drawn. */
  private drawnProblems: string | undefined
  readonly onDidChangeTreeData = this.changed.event

  constructor(context: Context, arrangement: Arrangement) {
    this.model = context.model
    this.groups = {
      pending: pendingGroup(context.model),
      session: sessionGroup(context, arrangement),
      project: projectGroup(context, arrangement),
      user: userGroup(context, arrangement),
    }
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    await this.model.ready
    if (parent) {
      const children = this.childrenOf(parent)
      this.drawnChildren.set(parent, children)
      if (parent === this.groups.pending) this.drawing?.end()
      return children
    }
    const problems = listProblems(this.model)
    this.drawnProblems = JSON.stringify(problems)
    return [...problems.map(problemRow), ...Object.values(this.groups)]
  }

  getParent(row: Row): Row | undefined {
    return this.parents.get(row)
  }

  getTreeItem(row: Row): vscode.TreeItem {
    this.drawnSnapshots.set(row, snapshotOf(row))
    return itemOf(row)
  }

  resolveTreeItem(item: vscode.TreeItem, row: Row): vscode.TreeItem {
    return { ...item, tooltip: item.tooltip ?? (row.tooltip && plainTooltip(...row.tooltip())) }
  }

  candidateRow(candidateId: string): Row | undefined {
    return this.childrenOf(this.groups.pending).find((row) => row.candidateId === candidateId)
  }

  follow(field: ModelField): void {
    if (this.drawnProblems === undefined) return
    if (this.drawnProblems !== JSON.stringify(listProblems(this.model))) return this.redraw()
    const altered = SHOWN_IN[field].flatMap((group) => this.alteredFrom(this.groups[group]))
    if (altered.includes(this.groups.pending)) this.expectDrawing()
    if (altered.length > 0) this.changed.fire(altered)
  }

  /** Waits for the current redraw, during which VS Code cannot look up the group's rows. */
  async whenDrawn(): Promise<void> {
    for (let drawing; drawing !== this.drawing;) await (drawing = this.drawing)?.done
  }

  /** Redraws one row, or the whole tree if no row is given. */
  redraw(row?: Row): void {
    if (!row) this.expectDrawing()
    this.changed.fire(row && [row])
  }

  /** Starts waiting for a redraw. The wait has a time-out, because VS Code never redraws a collapsed or hidden group. */
  private expectDrawing(): void {
    this.drawing?.end()
    let end = (): void => {}
    const done = new Promise<void>((resolve) => (end = () => void setImmediate(resolve)))
    setTimeout(end, LONGEST_REDRAW_MS)
    this.drawing = { done, end }
  }

  private childrenOf(parent: Row): Row[] {
    const children = parent.children?.() ?? []
    for (const child of children) this.parents.set(child, parent)
    return children
  }

  /** Lists the topmost rows, from `row` down, that have changed since they were drawn. */
  private alteredFrom(row: Row): Row[] {
    if (this.drawnSnapshots.get(row) !== snapshotOf(row)) return [row]
    const drawn = this.drawnChildren.get(row)
    if (!drawn) return []
    const current = row.children?.() ?? []
    if (current.length !== drawn.length || current.some(({ id }, at) => id !== drawn[at]?.id)) return [row]
    // VS Code identifies a row by its object, so the new content is copied into the old object.
    return drawn.flatMap((child, at) => this.alteredFrom(Object.assign(child, current[at])))
  }
}

function itemOf(row: Row): vscode.TreeItem {
  return { ...row.item(), id: row.id, contextValue: row.actions?.join(' ') }
}

/** Serialises a row for comparison. The tooltip is included, because VS Code caches it until the row is redrawn. */
function snapshotOf(row: Row): string {
  return JSON.stringify([itemOf(row), row.tooltip?.()])
}
