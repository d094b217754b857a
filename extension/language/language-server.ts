import * as vscode from 'vscode'
import type { LanguageClient } from 'vscode-languageclient/node'
import { locationOf, skillFolderAbove } from '../../core/features/checks/index.ts'
import type { Context } from '../commands/context.ts'
import { inOwnTurn } from '../editor/own-turn.ts'
import { pathOf } from '../editor/path-of.ts'

/** Starts the language server when it is first needed: a skill opens, one of its files is renamed, or a command asks. */
export class LanguageServer {
  readonly #context: Context
  readonly #subscriptions: vscode.Disposable[]
  #client: Promise<LanguageClient> | undefined
  /** Equal to `#client` once that has started. */
  #started: Promise<LanguageClient> | undefined
  #stopped: Promise<unknown> = Promise.resolve()

  constructor(context: Context) {
    this.#context = context
    this.#subscriptions = [
      vscode.workspace.onDidOpenTextDocument((document) => this.#startFor([document])),
      vscode.workspace.onWillRenameFiles((event) => this.#updateMentions(event)),
      context.model.onDidChangeDesk(() => this.#restart()),
    ]
    this.#startFor(vscode.workspace.textDocuments)
  }

  client(): Promise<LanguageClient> {
    if (this.#client) return this.#client
    const client = this.#stopped.then(async () => (await inOwnTurn(() => import('./client.ts'))).startClient(this.#context))
    void client.then(
      () => (this.#started = client),
      () => this.#client === client && (this.#client = undefined),
    )
    return (this.#client = client)
  }

  dispose(): void {
    for (const subscription of this.#subscriptions) subscription.dispose()
    this.#stop()
  }

  #startFor(documents: readonly vscode.TextDocument[]): void {
    if (this.#client || !documents.some(({ uri }) => uri.scheme === 'file' && locationOf(this.#context.desk, pathOf(uri)))) return
    void this.#context.guard(() => this.client())
  }

  /** Asks the server to update mentions of renamed files. A running client does this itself, but a starting client does not. */
  #updateMentions(event: vscode.FileWillRenameEvent): void {
    const isRunning = this.#client !== undefined && this.#client === this.#started
    if (isRunning || !event.files.some(({ oldUri }) => oldUri.scheme === 'file' && skillFolderAbove(pathOf(oldUri)))) return
    event.waitUntil(
      this.#context.guard(async () => {
        const client = await this.client()
        const params = client.code2ProtocolConverter.asWillRenameFilesParams(event)
        return client.protocol2CodeConverter.asWorkspaceEdit(await client.sendRequest<null>('workspace/willRenameFiles', params))
      }),
    )
  }

  #restart(): void {
    this.#stop()
    this.#startFor(vscode.workspace.textDocuments)
  }

  #stop(): void {
    if (!this.#client) return
    this.#stopped = this.#client
      .then((client) => client.dispose())
      .catch((error: unknown) => this.#context.log.warn(String(error)))
    this.#client = undefined
  }
}
