import type { CheckCode, Severity } from '../../text/front-matter/codes.ts'
import type { Finding } from '../../text/front-matter/finding.ts'
import { BOM } from '../../text/front-matter/front-matter.ts'
import type { Span } from '../../text/text-edits.ts'

/** Counted from zero, in UTF-16 code units, as in the Language Server Protocol. */
export interface Position {
  line: number
  character: number
}

export interface Range {
  start: Position
  end: Position
}

export interface Diagnostic {
  code: CheckCode
  severity: Severity
  message: string
  range: Range
  /** The further places in the file that have the same cause. */
  repeats?: Range[]
  relatedPath?: string
}

/** What the checks say of one file. */
export interface Report {
  path: string
  /** `null` if the file is over one of our limits. DSH may still load it. */
  loads: boolean | null
  diagnostics: Diagnostic[]
}

export function toDiagnostics(text: string, findings: Finding[]): Diagnostic[] {
  const last = Math.max(0, ...findings.map(({ end, repeats }) => repeats?.at(-1)?.end ?? end))
  // No editor shows a byte-order mark as a column.
  const lineStarts = [text.startsWith(BOM) ? 1 : 0]
  for (let feed = text.indexOf('\n'); feed >= 0 && feed < last; feed = text.indexOf('\n', feed + 1)) lineStarts.push(feed + 1)
  // Findings come nearly in order, so the line is never far from the last one.
  let line = 0
  const positionAt = (offset: number): Position => {
    while ((lineStarts[line + 1] ?? Infinity) <= offset) line++
    while (line > 0 && lineStarts[line]! > offset) line--
    return { line, character: Math.max(0, offset - lineStarts[line]!) }
  }
  const rangeOf = ({ start, end }: Span): Range => ({ start: positionAt(start), end: positionAt(end) })
  return findings.map(({ code, severity, message, start, end, repeats, relatedPath }) => ({
    code,
    severity,
    message,
    range: rangeOf({ start, end }),
    repeats: repeats?.map(rangeOf),
    relatedPath,
  }))
}
