import * as vscode from 'vscode'
import { messageOf } from '../../core/base/refusal.ts'

export const DOCUMENT_SCHEME = 'skill-desk'

type Params = Record<string, string>

export interface DocumentKind<P extends Params> {
  /** The extension of `fileName` picks the language. Avoid `SKILL.md`, which VS Code checks by rules of its own. */
  uri(fileName: string, params: P): vscode.Uri
  /** Renders the open documents of this kind again. */
  refresh(): void
}

/**
 * Read-only documents. A URI holds all that is needed to render it, so its tab survives a reload.
 * A `path` or `candidateId` among the parameters makes that skill or candidate the document's subject.
 */
export class Documents implements vscode.TextDocumentContentProvider {
  private readonly renderers = new Map<string, (params: Params) => string | Promise<string>>()
  private readonly changed = new vscode.EventEmitter<vscode.Uri>()
  readonly onDidChange = this.changed.event
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(DOCUMENT_SCHEME, this)

  /** `kind` is a lowercase word. */
  define<P extends Params>(kind: string, render: (params: P) => string | Promise<string>): DocumentKind<P> {
    if (this.renderers.has(kind)) throw new Error(`Documents of the kind ${kind} are already defined.`)
    this.renderers.set(kind, (params) => render(params as P))
    return {
      uri: (fileName, params) => documentUri(kind, fileName, params),
      refresh: () => {
        for (const { uri } of vscode.workspace.textDocuments) {
          if (uri.scheme === DOCUMENT_SCHEME && uri.authority === kind) this.changed.fire(uri)
        }
      },
    }
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    try {
      return (await this.renderers.get(uri.authority)?.(paramsOf(uri))) ?? ''
    } catch (error) {
      return messageOf(error)
    }
  }

  dispose(): void {
    this.registration.dispose()
    this.changed.dispose()
  }
}

export function documentUri(kind: string, fileName: string, params: Params): vscode.Uri {
  const path = `/${fileName.replace(/[\\/\p{Cc}]/gu, '-')}`
  return vscode.Uri.from({ scheme: DOCUMENT_SCHEME, authority: kind, path, query: new URLSearchParams(params).toString() })
}

export function paramsOf(uri: vscode.Uri): Params {
  return uri.scheme === DOCUMENT_SCHEME ? Object.fromEntries(new URLSearchParams(uri.query)) : {}
}
