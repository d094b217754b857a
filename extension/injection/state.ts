import { isDeepStrictEqual } from 'node:util'
import * as vscode from 'vscode'
import { messageOf } from '../../core/base/refusal.ts'
import { type InjectionReport, InjectionResolver, reportInjection, type SkillReport } from '../../core/features/offering/index.ts'
import type { Context } from '../commands/context.ts'
import { workspaceFolders } from '../editor/workspace.ts'

const states = new WeakMap<Context, InjectionState>()

/** The state of the selection for this window's folders. Every view shares one instance. */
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
      model.onDidChange((field) => {
        if (field === 'library') this.resolver.retry()
        if (field === 'selection' || field === 'library' || field === 'plugins') void this.refresh()
      }),
      // A running plugin reports on the skills that only DSH knows.
      model.onDidChangeState((areas) => areas.includes('running') && this.report.skills.length > 0 && this.refresh()),
    )
  }

  /** Finds the selected skill with this path. */
  skillAt(path: string): SkillReport | undefined {
    return this.report.skills.find((skill) => skill.path === path)
  }

  /** Never rejects. If the selection cannot be read, `Model` reports the fault. */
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

  /** Puts off every refresh until `work` is done. */
  waitFor(work: Promise<unknown>): void {
    this.reading = this.reading.then(() => work).then(() => undefined)
  }

  retry(): Promise<void> {
    this.resolver.retry()
    return this.refresh()
  }
}
