import { type Document, parseDocument } from 'yaml'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'

/** Parses one of DSH's own files. `!!js` is left unresolved, so nothing is evaluated. */
export function parseYamlFile(text: string, path: string): Document.Parsed {
  // DSH reads a lone carriage return as a line break. This parser does not, so it would see different entries.
  if (/\r(?!\n)/.test(text))
    throw new Refusal('invalid', t('{0} has lines that end in CR alone. Save it with LF or CRLF and try again.', path))
  const document = parseDocument(text, { logLevel: 'error' })
  const [error] = document.errors
  if (error)
    throw new Refusal('invalid', t('{0} is not valid YAML. Correct line {1} and try again.', path, error.linePos?.[0].line ?? 1))
  return document
}
