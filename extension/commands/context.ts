import * as vscode from 'vscode'
import { messageOf, Refusal } from '../../core/base/refusal.ts'
import type { Desk } from '../../core/store/desk.ts'
import { showFault, showWarning } from '../dialogs/notifications.ts'
import { Documents } from '../editor/documents.ts'
import { workspaceFolders } from '../editor/workspace.ts'
import { Model } from '../model/model.ts'
import { Worker } from '../worker/worker.ts'
import { KeyPresses } from './key-presses.ts'

/** What every feature of the extension shares. */
export class Context {
  readonly extension: vscode.ExtensionContext
  readonly log: vscode.LogOutputChannel
  readonly model: Model
  readonly documents: Documents
  readonly worker: Worker
  readonly keys = new KeyPresses()

  constructor(extension: vscode.ExtensionContext) {
    this.extension = extension
    this.log = vscode.window.createOutputChannel('Skill Desk', { log: true })
    this.documents = new Documents()
    this.worker = new Worker({
      entry: extension.asAbsolutePath('dist/worker.cjs'),
      translations: vscode.l10n.bundle,
      scope: () => ({
        desk: this.desk,
        cwds: workspaceFolders(),
        options: this.model.options.values,
        version: this.model.version,
      }),
      log: (text) => this.log.error(text),
    })
    this.model = new Model(this.log, this.worker)
    this.own(this.worker, this.documents, this.model, this.log)
  }

  /** Do not cache this value: it changes with the home settings. */
  get desk(): Desk {
    return this.model.desk
  }

  /** Disposes of the arguments when the extension stops. */
  own(...disposables: { dispose(): unknown }[]): void {
    this.extension.subscriptions.push(...disposables)
  }

  /** Registers `skillDesk.<name>`. The command waits for the model and shows errors. It returns `undefined` only if it threw. */
  command(name: string, run: (...args: unknown[]) => unknown): void {
    this.own(
      vscode.commands.registerCommand(`skillDesk.${name}`, (...args: unknown[]) =>
        this.guard(async () => {
          await this.model.ready
          return (await run(...args)) ?? true
        }),
      ),
    )
  }

  /** Runs `work` and reports any error to the person. Use it for actions outside a command, such as a drop or a button. */
  async guard<T>(work: () => T | PromiseLike<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      this.report(error)
      return undefined
    }
  }

  /** Shows a refusal as a warning and ignores a cancellation. Any other error is logged and shown as a fault. */
  private report(error: unknown): void {
    if (error instanceof vscode.CancellationError || (error instanceof Error && error.name === 'AbortError')) return
    if (error instanceof Refusal) return void showWarning(error.message)
    this.log.error(error instanceof Error ? error : String(error))
    showFault(messageOf(error), this.log)
  }
}
