import * as vscode from 'vscode'
import type { Context } from '../commands/context.ts'
import { plainTooltip } from '../dialogs/plain-text.ts'
import type { Model } from '../model/model.ts'
import type { ModelField } from '../model/parts.ts'
import type { Arrangement } from './arrangement.ts'
import { pendingGroup } from './pending-rows.ts'
import { listProblems, problemRow } from './problem-rows.ts'
import type { Row } from './row.ts'
import { sessionGroup } from './session-rows.ts'
import { projectGroup, userGroup } from './shelf-rows.ts'

type Group = 'pending' | 'session' | 'project' | 'user'
const SHELVES: Group[] = ['session', 'project', 'user']
const LONGEST_REDRAW_MS = 1000

/** The groups that show each part of the model. */
const SHOWN_IN: Record<ModelField, Group[]> = {
  pending: ['pending'],
  notes: ['pending'],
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
  format: [],
  damaged: [],
}

/**
 * The rows of the Skills view. A change redraws only the rows that it alters: VS Code loses a click on a row that is
 * being redrawn, and holds a redrawing back for 200 ms when it follows another.
 */
export class Tree implements vscode.TreeDataProvider<Row> {
  private readonly model: Model
  private readonly groups: Record<Group, Row>
  private readonly parents = new WeakMap<Row, Row>()
  /** What VS Code was last given of each row. */
  private readonly drawnLooks = new WeakMap<Row, string>()
  private readonly drawnChildren = new WeakMap<Row, Row[]>()
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>()
  /** Resolves once VS Code has taken in the rows that changed last. */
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
    this.drawnLooks.set(row, lookOf(row))
    return itemOf(row)
  }

  resolveTreeItem(item: vscode.TreeItem, row: Row): vscode.TreeItem {
    return { ...item, tooltip: item.tooltip ?? (row.tooltip && plainTooltip(...row.tooltip())) }
  }

  candidateRow(candidateId: string): Row | undefined {
    return this.childrenOf(this.groups.pending).find((row) => row.candidateId === candidateId)
  }

  follow(part: ModelField): void {
    if (this.drawnProblems === undefined) return
    if (this.drawnProblems !== JSON.stringify(listProblems(this.model))) return this.redraw()
    const altered = SHOWN_IN[part].flatMap((group) => this.alteredFrom(this.groups[group]))
    if (altered.includes(this.groups.pending)) this.expectDrawing()
    if (altered.length > 0) this.changed.fire(altered)
  }

  /** VS Code knows none of a group's rows while it draws them anew. */
  async whenDrawn(): Promise<void> {
    for (let drawing; drawing !== this.drawing;) await (drawing = this.drawing)?.done
  }

  /** Without a row, the whole tree. */
  redraw(row?: Row): void {
    if (!row) this.expectDrawing()
    this.changed.fire(row && [row])
  }

  /** A group that is folded or out of sight is not drawn at all. */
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

  /** The highest rows, from `row` down, that are no longer as they were drawn. */
  private alteredFrom(row: Row): Row[] {
    if (this.drawnLooks.get(row) !== lookOf(row)) return [row]
    const drawn = this.drawnChildren.get(row)
    if (!drawn) return []
    const current = row.children?.() ?? []
    if (current.length !== drawn.length || current.some(({ id }, at) => id !== drawn[at]?.id)) return [row]
    // VS Code knows a row by its object, so that stays and takes the new content.
    return drawn.flatMap((child, at) => this.alteredFrom(Object.assign(child, current[at])))
  }
}

function itemOf(row: Row): vscode.TreeItem {
  return { ...row.item(), id: row.id, contextValue: row.actions?.join(' ') }
}

/** VS Code keeps a tooltip until its row is redrawn. */
function lookOf(row: Row): string {
  return JSON.stringify([itemOf(row), row.tooltip?.()])
}
