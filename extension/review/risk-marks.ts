import { dirname, join } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { plainTooltip } from '../dialogs/plain-text.ts'
import { AdaptationMarks } from '../transfer/adaptation-marks.ts'
import type { CandidateFacts } from './candidate-page.ts'

/** Marks risks at the top of the candidate's text and on their lines, so that they are visible with the side bar closed. */
export class RiskMarks {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('skill-desk-risks')
  private readonly banner = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor('editorWarning.foreground'), margin: '0 0 0 2em' },
  })

  private readonly adaptations = new AdaptationMarks()

  show(facts: CandidateFacts | undefined): void {
    this.adaptations.show(facts?.plan.skills ?? [])
    this.diagnostics.clear()
    const banners = new Map<string, vscode.DecorationOptions>()
    for (const { file, text } of facts?.plan.skills ?? []) {
      const notes = facts?.notes.filter((note) => (note.file ?? file) === file) ?? []
      if (notes.length === 0) continue
      const lines = text.split(/\r?\n/)
      const rangeOf = (line: number): vscode.Range => new vscode.Range(line, 0, line, lines[line]?.length ?? 0)
      const uri = vscode.Uri.file(file)
      this.diagnostics.set(
        uri,
        notes.flatMap(({ line, message }) =>
          line === undefined
            ? []
            : {
                range: rangeOf(line),
                message,
                severity: vscode.DiagnosticSeverity.Warning,
                source: 'skill-desk',
                code: 'risk',
              },
        ),
      )
      const contentText = `⚠ ${notes.length === 1 ? t('1 thing to check') : t('{0} things to check', notes.length)}`
      const hoverMessage = plainTooltip(t('Before you accept'), ...notes.map(({ message }) => message))
      banners.set(uri.toString(), { range: rangeOf(0), hoverMessage, renderOptions: { after: { contentText } } })
    }
    for (const { skillIndex, path, isScript } of facts?.changedFiles ?? []) {
      const file = join(dirname(facts!.plan.skills[skillIndex]!.file), path)
      const renderOptions = { after: { contentText: `⚠ ${t('code that will run')}` } }
      const range = new vscode.Range(0, Number.MAX_SAFE_INTEGER, 0, Number.MAX_SAFE_INTEGER)
      if (isScript) banners.set(vscode.Uri.file(file).toString(), { range, renderOptions })
    }
    for (const editor of vscode.window.visibleTextEditors) {
      const banner = banners.get(editor.document.uri.toString())
      editor.setDecorations(this.banner, banner ? [banner] : [])
    }
  }

  dispose(): void {
    this.diagnostics.dispose()
    this.banner.dispose()
    this.adaptations.dispose()
  }
}
