import * as vscode from 'vscode'
import type { LanguageClient } from 'vscode-languageclient/node'
import { placeOf, skillFolderAbove } from '../../core/checks/place.ts'
import type { Context } from '../shell/context.ts'

/** Starts the language server when it is first needed: a skill opens, one of its files is renamed, or a command asks. */
export class LanguageServer {
  readonly #context: Context
  readonly #subscriptions: vscode.Disposable[]
  #client: Promise<LanguageClient> | undefined

  constructor(context: Context) {
    this.#context = context
    this.#subscriptions = [
      vscode.workspace.onDidOpenTextDocument((document) => this.#startFor([document])),
      vscode.workspace.onWillRenameFiles((event) => this.#mendMentions(event)),
      context.model.onDidChangeDesk(() => void context.guard(() => this.#restart())),
    ]
    this.#startFor(vscode.workspace.textDocuments)
  }

  client(): Promise<LanguageClient> {
    return this.#client ??= import('./client.ts').then(({ startClient }) => startClient(this.#context)).catch((error: unknown) => {
      this.#client = undefined
      throw error
    })
  }

  dispose(): void {
    for (const subscription of this.#subscriptions) subscription.dispose()
    void this.#stop()
  }

  #startFor(documents: readonly vscode.TextDocument[]): void {
    if (this.#client || !documents.some(({ uri }) => uri.scheme === 'file' && placeOf(this.#context.desk, uri.fsPath))) return
    void this.#context.guard(() => this.client())
  }

  /** A running client asks the server by itself. */
  #mendMentions(event: vscode.FileWillRenameEvent): void {
    if (this.#client || !event.files.some(({ oldUri }) => oldUri.scheme === 'file' && skillFolderAbove(oldUri.fsPath))) return
    event.waitUntil(this.#context.guard(async () => {
      const client = await this.client()
      const params = client.code2ProtocolConverter.asWillRenameFilesParams(event)
      return client.protocol2CodeConverter.asWorkspaceEdit(await client.sendRequest<null>('workspace/willRenameFiles', params))
    }))
  }

  async #restart(): Promise<void> {
    await this.#stop()
    this.#startFor(vscode.workspace.textDocuments)
  }

  async #stop(): Promise<void> {
    const client = await this.#client?.catch(() => undefined)
    await client?.dispose().catch((error: unknown) => this.#context.log.warn(String(error)))
    this.#client = undefined
  }
}
