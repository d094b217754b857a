import { dirname, join } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { PlannedSkill } from '../../core/features/review/index.ts'
import { type Adaptation, describeAdaptation, isGap, newAdaptations } from '../../core/library/skills/imported.ts'
import { plainTooltip } from '../dialogs/plain-text.ts'

/** Marks what an import changed in a candidate's files. The hover gives the author's text and the reason. */
export class AdaptationMarks {
  private readonly mark = vscode.window.createTextEditorDecorationType({
    textDecoration: 'underline dotted',
    overviewRulerColor: new vscode.ThemeColor('editorInfo.foreground'),
    after: { color: new vscode.ThemeColor('editorCodeLens.foreground'), fontStyle: 'italic', margin: '0 0 0 2em' },
  })

  show(skills: PlannedSkill[]): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor
      const adaptations = skills.flatMap(({ file, proposal }) =>
        newAdaptations(proposal.imported).filter(
          (each) => !isGap(each) && vscode.Uri.file(join(dirname(file), each.file)).toString() === document.uri.toString(),
        ),
      )
      const byLine = new Map<number, Adaptation[]>()
      for (const each of adaptations)
        for (const line of linesOf(document, each)) byLine.set(line, [...(byLine.get(line) ?? []), each])
      const marks = [...byLine].map(([line, changes]) => ({
        range: document.lineAt(line).range,
        hoverMessage: plainTooltip(t('Changed on import'), ...changes.map(describeAdaptation)),
        renderOptions: {
          after: { contentText: changes[0]!.kind === 'shared-file' ? t('copied on import') : t('changed on import') },
        },
      }))
      editor.setDecorations(this.mark, marks)
    }
  }

  dispose(): void {
    this.mark.dispose()
  }
}

/** An edit or a merge may have moved the lines, and then they are looked for by their text. */
function linesOf(document: vscode.TextDocument, { lines, after, kind }: Adaptation): number[] {
  if (kind === 'shared-file') return [0]
  const hasChange = (line: number): boolean => line < document.lineCount && document.lineAt(line).text.includes(after)
  if (lines.every(hasChange)) return lines
  const found = Array.from({ length: document.lineCount }, (_, line) => line).filter(hasChange)
  return kind === 'repair' ? lines.filter((line) => line < document.lineCount) : found.slice(0, lines.length)
}
