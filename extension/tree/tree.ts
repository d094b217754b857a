import * as vscode from 'vscode'
import type { Model } from '../model/model.ts'
import type { Part } from '../model/parts.ts'
import type { Context } from '../shell/context.ts'
import type { Arrangement } from './arrangement.ts'
import { pendingGroup } from './pending-rows.ts'
import { listProblems, problemRow } from './problem-rows.ts'
import type { Row } from './row.ts'
import { sessionGroup } from './session-rows.ts'
import { projectGroup, userGroup } from './shelf-rows.ts'

type Group = 'pending' | 'session' | 'project' | 'user'
const SHELVES: Group[] = ['session', 'project', 'user']

/** The groups that show each part of the model. */
const SHOWN_IN: Record<Part, Group[]> = {
  pending: ['pending'],
  notes: ['pending'],
  requests: ['pending'],
  options: ['pending'],
  plugins: ['pending', 'session'],
  sessions: ['session'],
  library: ['project', 'user'],
  selection: ['project', 'user'],
  disabled: SHELVES,
  records: SHELVES,
  usage: SHELVES,
  tools: SHELVES,
  format: [],
  toolSkills: [],
  damaged: [],
}

/** The rows of the Skills view. A change redraws only the groups that show it. */
export class Tree implements vscode.TreeDataProvider<Row> {
  private readonly model: Model
  private readonly groups: Record<Group, Row>
  private readonly parents = new WeakMap<Row, Row>()
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>()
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
      const children = parent.children?.() ?? []
      for (const child of children) this.parents.set(child, parent)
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
    return { ...row.item(), id: row.id, contextValue: row.actions?.join(' ') }
  }

  resolveTreeItem(item: vscode.TreeItem, row: Row): vscode.TreeItem {
    return { ...item, tooltip: item.tooltip ?? row.tooltip?.() }
  }

  async candidateRow(candidateId: string): Promise<Row | undefined> {
    return (await this.getChildren(this.groups.pending)).find((row) => row.candidateId === candidateId)
  }

  /** VS Code holds a change back for 200 ms when it follows another, so none is reported needlessly. */
  follow(part: Part): void {
    if (this.drawnProblems === undefined) return
    if (this.drawnProblems !== JSON.stringify(listProblems(this.model))) this.redraw()
    else if (SHOWN_IN[part].length) this.changed.fire(SHOWN_IN[part].map((group) => this.groups[group]))
  }

  redraw(): void {
    this.changed.fire(undefined)
  }
}
