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
    this.model = new Model(this.log)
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
    this.own(this.worker, this.documents, this.model, this.log)
  }

  /** Read it at each use: it follows the home settings. */
  get desk(): Desk {
    return this.model.desk
  }

  /** Disposes of these when the extension stops. */
  own(...disposables: { dispose(): unknown }[]): void {
    this.extension.subscriptions.push(...disposables)
  }

  /** Registers `skillDesk.<name>`. It runs once the model is loaded, and what it throws is shown to the person. It answers `undefined` only if it was refused or cancelled. */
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

  /** Runs what a person asked for outside a command, such as a drop or a button, and reports what it throws. */
  async guard<T>(work: () => T | PromiseLike<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      this.report(error)
      return undefined
    }
  }

  /** A refusal is shown as it is, a cancellation not at all, and anything else as a fault with a way to the log. */
  private report(error: unknown): void {
    if (error instanceof vscode.CancellationError || (error instanceof Error && error.name === 'AbortError')) return
    if (error instanceof Refusal) return void showWarning(error.message)
    this.log.error(error instanceof Error ? error : String(error))
    showFault(messageOf(error), this.log)
  }
}
