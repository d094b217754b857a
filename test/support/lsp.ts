import { type ChildProcess, spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import {
  createProtocolConnection, type Diagnostic, type Position, type ProtocolConnection, type PublishDiagnosticsParams, type Range, type TextEdit,
} from 'vscode-languageserver/node'
import { TextDocument } from 'vscode-languageserver-textdocument'
import type { TestHome } from './home.ts'
import { projectPath } from './project.ts'
import { waitFor } from './wait.ts'

export const SERVER_PATH = projectPath('dist/language-server.cjs')

export function uriOf(path: string): string {
  return pathToFileURL(path).href
}

/** An editor, as far as the built language server can tell. */
export class LspClient {
  readonly connection: ProtocolConnection
  readonly child: ChildProcess
  /** What the server logged as errors. */
  readonly errors: string[] = []
  /** The documents that the server asked to have shown. */
  readonly shown: string[] = []
  readonly #published = new Map<string, PublishDiagnosticsParams>()
  readonly #events = new EventEmitter()

  private constructor(home: TestHome) {
    this.child = spawn(process.execPath, [SERVER_PATH, '--stdio'], { env: home.env, stdio: ['pipe', 'pipe', 'inherit'] })
    this.connection = createProtocolConnection(this.child.stdout!, this.child.stdin!)
    this.connection.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      this.#published.set(params.uri, params)
      this.#events.emit(`${params.uri} ${params.version}`, params.diagnostics)
    })
    this.connection.onNotification('window/logMessage', ({ type, message }) => void (type === 1 && this.errors.push(message)))
    this.connection.onRequest('window/showDocument', ({ uri }) => ({ success: this.shown.push(uri) > 0 }))
    this.connection.listen()
  }

  static async start(home: TestHome, initializationOptions?: unknown): Promise<LspClient> {
    const client = new LspClient(home)
    const capabilities = { workspace: { workspaceEdit: { resourceOperations: ['create', 'rename'] } }, window: { showDocument: { support: true } } }
    await client.connection.sendRequest('initialize', { processId: process.pid, rootUri: uriOf(home.workspace), capabilities, initializationOptions })
    await client.connection.sendNotification('initialized', {})
    return client
  }

  /** Opens a file, with what is on disk unless `text` is given. */
  async open(path: string, text = readFileSync(path, 'utf8'), languageId = 'markdown'): Promise<OpenDocument> {
    const uri = path.startsWith('untitled:') ? path : uriOf(path)
    this.#published.delete(uri)
    await this.connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } })
    return new OpenDocument(this, TextDocument.create(uri, languageId, 1, text))
  }

  diagnosticsOf(uri: string): Diagnostic[] | undefined {
    return this.#published.get(uri)?.diagnostics
  }

  /** Waits until a document's diagnostics have just these codes. */
  expect(uri: string, codes: string[]): Promise<Diagnostic[]> {
    return waitFor(`the codes [${codes}] on ${uri}`, () => {
      const found = this.diagnosticsOf(uri)?.map(({ code }) => code)
      if (found?.join() !== codes.join()) throw new Error(`The codes are [${found ?? 'not published'}]`)
      return this.diagnosticsOf(uri)
    }, 30_000)
  }

  async published(uri: string, version: number): Promise<Diagnostic[]> {
    return (await once(this.#events, `${uri} ${version}`))[0]
  }

  /** Resolves with the server's exit code. */
  async stop(): Promise<number> {
    const exit = once(this.child, 'exit')
    await this.connection.sendRequest('shutdown')
    await this.connection.sendNotification('exit')
    const [code] = await exit
    this.connection.dispose()
    return code
  }
}

export class OpenDocument {
  readonly client: LspClient
  readonly document: TextDocument

  constructor(client: LspClient, document: TextDocument) {
    this.client = client
    this.document = document
  }

  get uri(): string {
    return this.document.uri
  }

  /** The position just after the first `text`. */
  after(text: string): Position {
    const index = this.document.getText().indexOf(text)
    if (index < 0) throw new Error(`The document has no ${JSON.stringify(text)}`)
    return this.document.positionAt(index + text.length)
  }

  textAt(range: Range): string {
    return this.document.getText(range)
  }

  with(edits: TextEdit[]): string {
    return TextDocument.applyEdits(this.document, edits)
  }

  expect(codes: string[]): Promise<Diagnostic[]> {
    return this.client.expect(this.uri, codes)
  }

  /** Resolves with the diagnostics of the new version. Without a range, `text` replaces all. */
  change(text: string, range?: Range): Promise<Diagnostic[]> {
    const contentChanges = [range ? { range, text } : { text }]
    const { version } = TextDocument.update(this.document, contentChanges, this.document.version + 1)
    const published = this.client.published(this.uri, version)
    void this.client.connection.sendNotification('textDocument/didChange', { textDocument: { uri: this.uri, version }, contentChanges })
    return published
  }

  ask<T>(method: string, params: object = {}): Promise<T> {
    return this.client.connection.sendRequest<T>(`textDocument/${method}`, { textDocument: { uri: this.uri }, ...params })
  }

  notify(method: 'didSave' | 'didClose'): Promise<void> {
    return this.client.connection.sendNotification(`textDocument/${method}`, { textDocument: { uri: this.uri } })
  }
}
