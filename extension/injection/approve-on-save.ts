import * as vscode from 'vscode'
import { hasUnseenChange, linesOf, loadContent } from '../../core/features/offering/index.ts'
import { approveSelectedText } from '../../core/library/selection/change-selection.ts'
import { isChosenFile, readSelection } from '../../core/library/selection/selection.ts'
import { pathsOfSkill } from '../../core/library/skills/links.ts'
import { rootContaining } from '../../core/library/skills/locate.ts'
import { findBlob } from '../../core/store/blobs.ts'
import type { Desk } from '../../core/store/desk.ts'
import { readIfPresent } from '../../core/store/files.ts'
import type { Context } from '../commands/context.ts'
import { pathOf } from '../editor/path-of.ts'
import { injectionOf } from './state.ts'

/** Tracks which lines of one open project skill the person has had on screen. */
interface ViewedText {
  /** The file as the editor last read it, or as the person last approved it. */
  loaded: string
  seen: Set<string>
}

/**
 * Saving a selected project skill approves its text. The editor silently reloads a changed file, so a save may include lines that
 * the agent wrote. The save therefore approves the text only if every such line has been on screen.
 */
export class SaveApprovals {
  private readonly context: Context
  private readonly viewedTexts = new WeakMap<vscode.TextDocument, ViewedText>()

  constructor(context: Context, onUnseen: (path: string) => void) {
    this.context = context
    const { workspace, window } = vscode
    for (const document of workspace.textDocuments) this.noteLoad(document)
    context.own(
      workspace.onDidOpenTextDocument((document) => this.noteLoad(document)),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (!this.viewedTexts.has(document) || contentChanges.length === 0) return
        // The document is still clean both after a reload and at the first keystroke. Only a reload matches the file.
        if (!document.isDirty && bytesOf(document)) this.noteLoad(document)
        else this.noteShown(document)
      }),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.noteShown(textEditor.document)),
      window.onDidChangeActiveTextEditor((editor) => editor && this.noteShown(editor.document)),
      workspace.onDidSaveTextDocument((document) =>
        context.guard(async () => {
          if ((await this.approve(document)) === 'unseen') onUnseen(pathOf(document.uri))
        }),
      ),
    )
  }

  /** Whether the file's latest change was made in this editor. Such a change needs no notification. */
  isEditedHere(path: string): boolean {
    return vscode.workspace.textDocuments.some(
      (document) =>
        pathOf(document.uri) === path &&
        this.viewedTexts.has(document) &&
        !isSameText(this.viewedTexts.get(document)?.loaded ?? '', document.getText()),
    )
  }

  private noteLoad(document: vscode.TextDocument): void {
    const path = pathOf(document.uri)
    if (document.uri.scheme !== 'file' || !path.endsWith('.md') || !mayBeInjected(this.context.desk, path)) return
    const loaded = document.isDirty ? new TextDecoder().decode(readIfPresent(path)) : document.getText()
    this.viewedTexts.set(document, { loaded, seen: new Set() })
  }

  private noteShown(document: vscode.TextDocument): void {
    const viewed = this.viewedTexts.get(document)
    if (!viewed) return
    const ranges = vscode.window.visibleTextEditors.flatMap((editor) =>
      editor.document === document ? editor.visibleRanges : [],
    )
    for (const { start, end } of ranges) {
      for (let line = start.line; line <= Math.min(end.line, document.lineCount - 1); line++)
        viewed.seen.add(document.lineAt(line).text)
    }
  }

  private async approve(document: vscode.TextDocument): Promise<'unseen' | undefined> {
    const { desk } = this.context
    const path = pathOf(document.uri)
    const viewed = this.viewedTexts.get(document)
    if (!viewed || !vscode.workspace.isTrusted) return
    this.noteShown(document)
    const saved = document.getText()
    const bytes = bytesOf(document)
    const { approved, name = '' } = readSelection(desk).skills.find((skill) => isChosenFile(desk, skill, path)) ?? {}
    // Text that does not load is not approved, because Auto Save also writes half-typed text.
    if (!bytes || approved === undefined || loadContent(name, path, bytes).content === undefined) return
    const texts = { approved: new TextDecoder().decode(findBlob(desk, approved)), loaded: viewed.loaded, saved }
    // A document that was never shown was saved by some program, not by the person.
    if (viewed.seen.size === 0 || (await hasUnseenChange(texts, viewed.seen))) return 'unseen'
    await approveSelectedText(desk, path, bytes)
    await injectionOf(this.context).refresh()
    viewed.loaded = saved
  }
}

/** Returns the file's bytes if they match the document's text. */
function bytesOf(document: vscode.TextDocument): Buffer | undefined {
  const bytes = readIfPresent(pathOf(document.uri))
  return bytes && isSameText(new TextDecoder().decode(bytes), document.getText()) ? bytes : undefined
}

function isSameText(a: string, b: string): boolean {
  return linesOf(a).join('\n') === linesOf(b).join('\n')
}

/** A skill in a root, or a file outside the roots that a link in one leads to. */
function mayBeInjected(desk: Desk, path: string): boolean {
  return pathsOfSkill(desk, path).some((each) => rootContaining(desk, each))
}
