// Writes reports in SARIF 2.1.0, which code scanning reads.
import { relative, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { VERSION } from '../../base/version.ts'
import { isInside } from '../../store/paths.ts'
import { type CheckCode, SEVERITY_OF } from '../../text/front-matter/codes.ts'
import type { Range, Report } from './report.ts'

const LEVELS = { error: 'error', warning: 'warning', hint: 'note' }
const SUMMARIES = {
  error: 'DSH does not load the skill',
  warning: 'The skill may not work as intended',
  hint: 'The skill may lack a file',
}

/** Paths are given from `project`, the top of the repository, as code scanning expects. */
export function toSarif(reports: Report[], project: string): object {
  const codes = [...new Set(reports.flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code)))].sort()
  const locationOf = (path: string, range?: Range): object => ({
    physicalLocation: {
      artifactLocation: isInside(project, path)
        ? { uri: relative(project, path).split(sep).map(encodeURIComponent).join('/'), uriBaseId: 'SRCROOT' }
        : { uri: pathToFileURL(path).href },
      region: range && regionOf(range),
    },
  })
  const results = reports.flatMap(({ path, diagnostics }) =>
    diagnostics.map(({ code, severity, message, range, repeats = [], relatedPath }) => {
      const related = [...repeats.map((each) => locationOf(path, each)), ...(relatedPath ? [locationOf(relatedPath)] : [])]
      return {
        ruleId: code,
        ruleIndex: codes.indexOf(code),
        level: LEVELS[severity],
        // In SARIF, square brackets make a link and braces a placeholder.
        message: { text: message.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') },
        locations: [locationOf(path, range)],
        relatedLocations: related.length > 0 ? related.map((location, id) => ({ id, ...location })) : undefined,
      }
    }),
  )
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'skill-desk', version: VERSION, rules: codes.map(ruleOf) } },
        originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(project + sep).href } },
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  }
}

function ruleOf(code: CheckCode): object {
  const severity = SEVERITY_OF[code]
  const summary = code.startsWith('limit.') ? 'The skill is too large to check' : SUMMARIES[severity]
  return { id: code, shortDescription: { text: `${summary} (${code})` }, defaultConfiguration: { level: LEVELS[severity] } }
}

function regionOf({ start, end }: Range): object {
  return { startLine: start.line + 1, startColumn: start.character + 1, endLine: end.line + 1, endColumn: end.character + 1 }
}
