import { isDeepStrictEqual } from 'node:util'
import * as vscode from 'vscode'
import { messageOf } from '../../core/base/refusal.ts'
import { type InjectionReport, InjectionResolver, reportInjection, type SkillReport } from '../../core/features/offering/index.ts'
import type { Context } from '../commands/context.ts'
import { workspaceFolders } from '../editor/workspace.ts'

const states = new WeakMap<Context, InjectionState>()

/** The selection as it stands in this window's folders, shared by every view. */
export function injectionOf(context: Context): InjectionState {
  const state = states.get(context) ?? new InjectionState(context)
  states.set(context, state)
  return state
}

class InjectionState {
  report: InjectionReport = { mode: 'each-prompt', skills: [], text: '', tokens: 0 }
  private readonly context: Context
  private resolver: InjectionResolver
  private reading = Promise.resolve()
  private readonly changed = new vscode.EventEmitter<void>()
  readonly onDidChange = this.changed.event

  constructor(context: Context) {
    const { model } = context
    this.context = context
    this.resolver = new InjectionResolver(context.desk)
    context.own(
      this.changed,
      model.onDidChangeDesk((desk) => void (this.resolver = new InjectionResolver(desk))),
      model.onDidChange((part) => {
        if (part === 'library') this.resolver.retry()
        if (part === 'selection' || part === 'library' || part === 'plugins') void this.refresh()
      }),
      // A running plugin reports on the skills that only DSH knows.
      model.onDidChangeState((areas) => areas.includes('running') && this.report.skills.length > 0 && this.refresh()),
    )
  }

  /** The selected skill whose file this is. */
  skillAt(path: string): SkillReport | undefined {
    return this.report.skills.find((skill) => skill.path === path)
  }

  /** It never rejects: the model reports a selection that cannot be read. */
  refresh(): Promise<void> {
    this.reading = this.reading
      .then(async () => {
        const report = await reportInjection(this.context.desk, workspaceFolders(), this.resolver)
        if (isDeepStrictEqual(report, this.report)) return
        this.report = report
        this.changed.fire()
      })
      .catch((error: unknown) => this.context.log.warn(messageOf(error)))
    return this.reading
  }

  retry(): Promise<void> {
    this.resolver.retry()
    return this.refresh()
  }
}
