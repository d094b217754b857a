import { fileURLToPath, pathToFileURL } from 'node:url'
import { type Diagnostic, DiagnosticSeverity, DiagnosticTag, Range, type TextEdit } from 'vscode-languageserver'
import type { TextDocument } from 'vscode-languageserver-textdocument'
import { t } from '../../core/base/messages.ts'
import type { Diagnostic as Reported } from '../../core/features/checks/index.ts'
import { withCapitalDrive } from '../../core/store/paths.ts'
import type { Finding } from '../../core/text/front-matter/finding.ts'
import type { Edit, Span } from '../../core/text/text-edits.ts'
import { DIAGNOSTIC_SOURCE } from './protocol.ts'

const SEVERITIES = { error: DiagnosticSeverity.Error, warning: DiagnosticSeverity.Warning, hint: DiagnosticSeverity.Hint }

export const FILE_START = Range.create(0, 0, 0, 0)

/** Undefined for a document that is not a file. */
export function pathOf(uri: string): string | undefined {
  try {
    return withCapitalDrive(fileURLToPath(uri))
  } catch {
    return undefined
  }
}

export function uriOf(path: string): string {
  return pathToFileURL(path).href
}

export function rangeOf(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) }
}

export function textEditOf(document: TextDocument, edit: Edit): TextEdit {
  return { range: rangeOf(document, edit), newText: edit.text }
}

export function diagnosticOf(document: TextDocument, finding: Finding): Diagnostic {
  return toLsp(document.uri, {
    ...finding,
    range: rangeOf(document, finding),
    repeats: finding.repeats?.map((span) => rangeOf(document, span)),
  })
}

export function toLsp(uri: string, { code, severity, message, range, repeats, relatedPath }: Reported): Diagnostic {
  return {
    source: DIAGNOSTIC_SOURCE,
    code,
    severity: SEVERITIES[severity],
    message,
    range,
    tags: code === 'description.too-long' ? [DiagnosticTag.Unnecessary] : undefined,
    relatedInformation: relatedPath
      ? [{ location: { uri: uriOf(relatedPath), range: FILE_START }, message: t('DSH uses this one.') }]
      : repeats?.map((each) => ({ location: { uri, range: each }, message: t('Here too.') })),
  }
}

/** Wraps a user's text in a code block, so that none of it is rendered as Markdown. */
export function codeBlock(text: string, language = 'text'): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text}\n${fence}`
}
