import { join } from 'node:path'
import { existsSync } from 'node:fs'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { flatMapInSlices } from '../../core/base/slices.ts'
import { type SubjectName, verdictLabel } from '../../core/features/evidence/index.ts'
import { toLine } from '../../core/library/activity/activity.ts'
import { candidateFolder } from '../../core/library/candidate.ts'
import { readCases } from '../../core/library/skills/cases.ts'
import { CASES_FILE, CASES_FOLDER } from '../../core/text/cases.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts } from '../dialogs/labels.ts'
import { plainLabel, plainTooltip } from '../dialogs/plain-text.ts'
import { pathOf } from '../editor/path-of.ts'

/** The id of the one item that stands for all of a skill's trigger cases. A task case's id is its own, as JSON. */
export const TRIGGERS_ITEM = 'triggers'

interface Tested {
  name: SubjectName
  label: string
  /** The folder whose cases it has. */
  folder: string
}

/** The rows of the Testing view: each candidate and skill that has cases, and its cases. */
export class TestItems {
  readonly controller: vscode.TestController
  private readonly context: Context
  private tested = new Map<string, Tested>()

  constructor(context: Context, controller: vscode.TestController) {
    this.context = context
    this.controller = controller
  }

  nameOf({ id }: vscode.TestItem): SubjectName | undefined {
    return this.tested.get(id)?.name
  }

  async refresh(): Promise<void> {
    const { desk, model } = this.context
    await model.ready
    const hasCases = (folder: string | undefined): folder is string =>
      folder !== undefined && existsSync(join(folder, CASES_FOLDER))
    const candidates = await flatMapInSlices(model.pending, (candidate): Tested[] => {
      const [proposal] = candidate.proposals
      const folder = [
        candidateFolder(desk, candidate, proposal!),
        proposal!.target && model.skillAt(proposal!.target.path)?.folder,
      ].find(hasCases)
      return folder ? [{ name: { candidateId: candidate.id }, label: candidate.name, folder }] : []
    })
    const skills = await flatMapInSlices(model.skills, ({ name, path, folder, fields }): Tested[] =>
      fields && hasCases(folder) ? [{ name: { path }, label: name, folder }] : [],
    )
    this.tested = new Map([...candidates, ...skills].map((each) => [each.name.candidateId ?? each.name.path, each]))
    this.controller.items.replace([...this.tested].map(([id, tested]) => this.itemFor(id, tested)))
  }

  listCases(item: vscode.TestItem): void {
    const { folder } = this.tested.get(item.id) ?? {}
    if (folder === undefined) return
    const { tasks, triggers, problems } = readCases(this.context.desk, folder)
    const uri = vscode.Uri.file(join(folder, CASES_FILE))
    const child = (id: string, label: string, index: number): vscode.TestItem =>
      Object.assign(item.children.get(id) ?? this.controller.createTestItem(id, '', existsSync(pathOf(uri)) ? uri : undefined), {
        label: plainLabel(toLine(label, 100)),
        sortText: String(index).padStart(4, '0'),
      })
    item.children.replace([
      ...tasks.map(({ id, prompt }, index) => child(JSON.stringify(id), prompt, index)),
      ...(triggers.length > 0 ? [child(TRIGGERS_ITEM, t('Trigger cases: {0}', triggers.length), tasks.length)] : []),
    ])
    item.error = problems.length > 0 ? plainTooltip(problems[0]!, ...problems.slice(1)) : undefined
  }

  /** An item is kept from one refresh to the next, because VS Code ties a running test to it. */
  private itemFor(id: string, { name, label }: Tested): vscode.TestItem {
    const item =
      this.controller.items.get(id) ??
      this.controller.createTestItem(id, label, name.path === undefined ? undefined : vscode.Uri.file(name.path))
    item.label = plainLabel(label)
    item.description = joinFacts(
      name.candidateId !== undefined && t('Pending'),
      ...this.context.model.trialsOf(name).map(verdictLabel),
    )
    item.canResolveChildren = true
    if (item.children.size > 0 || item.error) this.listCases(item)
    return item
  }
}
