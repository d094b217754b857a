import { isScalar, isSeq, type YAMLMap, type YAMLSeq } from 'yaml'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { applyEdits, type Span, spanAt } from '../../../text/text-edits.ts'
import { GROUP_ID, PACKAGE_NAME, ROW_ID } from './names.ts'
import { indentOf, itemSpan, mapsIn, parsePatchList, type PatchList } from './patch-list.ts'

/**
 * DSH does not start if two sibling rows share an id, or if a row's package is missing. So the row is in a group, and this
 * expression disables the group if the profile has its own package or Connect's copy is gone. dist/cli.cjs identifies a profile's
 * own package: a link to Connect's copy lacks that file. `group: true` lets later patches address the row by its id, but only an
 * entry without it can be disabled.
 */
const DISABLED_WHEN =
  `((has) => has('./', 'dist/cli.cjs') || !has('../../', 'package.json'))((up, file) => process.getBuiltinModule('fs')` +
  `.existsSync(new URL(up + 'node_modules/${PACKAGE_NAME}/' + file, baseUrl)))`

const BLOCK_ENTRIES = `- insert:
    - id: ${GROUP_ID} # added by Skill Desk's Connect, removed by Disconnect
      name: cordis:group
      group: true
      config:
        - id: ${ROW_ID}
          name: ${PACKAGE_NAME}
- id: ${GROUP_ID} # off where a profile installs the package itself, or the package is missing
  group: false
  disabled: !!js "${DISABLED_WHEN}"
`

const FLOW_ENTRIES =
  `{insert: [{id: ${GROUP_ID}, name: "cordis:group", group: true, config: [{id: ${ROW_ID}, name: ${PACKAGE_NAME}}]}]}, ` +
  `{id: ${GROUP_ID}, group: false, disabled: !!js "${DISABLED_WHEN}"}, `

const isOurs = (entry: YAMLMap): boolean => entry.get('id') === GROUP_ID

function findGroup({ entries }: PatchList): { entry: YAMLMap; rows: YAMLSeq; group: YAMLMap } | undefined {
  for (const entry of mapsIn(entries)) {
    const rows = entry.get('insert')
    const group = mapsIn(rows).find(isOurs)
    if (group && isSeq(rows)) return { entry, rows, group }
  }
  return undefined
}

export function hasConnectEntries(list: PatchList): boolean {
  return findGroup(list) !== undefined && mapsIn(list.entries).some(isOurs)
}

/** Also false for entries with the outdated expression, which mistakes a link to Connect's copy for a profile's own package. */
export function hasCurrentConnectEntries(list: PatchList): boolean {
  return hasConnectEntries(list) && outdatedExpression(list) === undefined
}

function outdatedExpression({ entries }: PatchList): Span | undefined {
  const expression = mapsIn(entries).find(isOurs)?.get('disabled', true)
  if (!isScalar(expression) || !expression.range || !String(expression.value).includes(`has('./') ||`)) return undefined
  return { start: expression.range[0], end: expression.range[1] }
}

/** Puts the entries first, so that each of the user's own patches can address the row. */
export function addConnectEntries(original: string, path: string): string {
  const present = parsePatchList(original, path)
  const outdated = outdatedExpression(present)
  if (hasConnectEntries(present)) return outdated ? applyEdits(original, [{ ...outdated, text: `"${DISABLED_WHEN}"` }]) : original
  const list = parsePatchList(removeConnectEntries(original, path), path)
  const { text, entries } = list
  if (!entries?.flow) return prepend(list, BLOCK_ENTRIES)
  const [open = 0, close = 0] = entries.range ?? []
  const isPlaceholder = /(^|\n)$/.test(text.slice(0, open)) && /^\[\](\r?\n|$)/.test(text.slice(open))
  if (isPlaceholder) return applyEdits(text, [{ start: open, end: close, text: withLineEndsOf(text, BLOCK_ENTRIES.trimEnd()) }])
  return applyEdits(text, [{ ...spanAt(open + 1), text: FLOW_ENTRIES }])
}

/** Removes Connect's entries. Options that the user wrote on the row are kept as a separate patch. */
export function removeConnectEntries(text: string, path: string): string {
  const withoutGroup = removeGroup(parsePatchList(text, path), path)
  const list = parsePatchList(withoutGroup, path)
  const disablingEntry = mapsIn(list.entries).find(isOurs)
  return list.entries && disablingEntry ? replaceItem(withoutGroup, list.entries, disablingEntry, '') : withoutGroup
}

function removeGroup(list: PatchList, path: string): string {
  const found = findGroup(list)
  const { text, entries } = list
  if (!found || !entries) return text
  const { entry, rows, group } = found
  const options = optionsPatch(list, group, path)
  if (rows.items.length === 1) return replaceItem(text, entries, entry, options)
  // The user has added rows to the same insert.
  const groupSpan = itemSpan(text, rows, group)
  return applyEdits(text, [
    { ...groupSpan, text: rows.flow ? '' : commentsIn(text, groupSpan, options) },
    { ...spanAt(itemSpan(text, entries, entry).end), text: options },
  ])
}

function replaceItem(text: string, entries: YAMLSeq, item: YAMLMap, replacement: string): string {
  const span = itemSpan(text, entries, item)
  if (entries.flow) return applyEdits(text, [{ ...span, text: replacement }])
  // DSH does not start unless the file holds a list. Even an empty file fails.
  const emptyList = `[]${/\r?\n$/.exec(text.slice(span.start, span.end))?.[0] ?? ''}`
  const rest = entries.items.length === 1 && replacement === '' ? emptyList : replacement
  return applyEdits(text, [{ ...span, text: commentsIn(text, span, replacement) + rest }])
}

/** The user's comment lines inside the span, except those that `kept` already contains. */
function commentsIn(text: string, { start, end }: Span, kept: string): string {
  const lines = text.slice(start, end).match(/^[ \t]*#.*\r?\n/gm) ?? []
  return lines.filter((line) => !kept.includes(line.trim())).join('')
}

/** The row as a top-level patch, or an empty string if it has no options. */
function optionsPatch({ text, entries }: PatchList, group: YAMLMap, path: string): string {
  const rows = group.get('config')
  const [row, ...others] = mapsIn(rows)
  if (others.length > 0)
    throw new Refusal('conflict', t('In {0}, move your own rows out of the group {1} and try again.', path, GROUP_ID))
  if (!isSeq(rows) || !row || row.items.length <= 2) return ''
  if (!rows.flow) {
    const { start, end } = itemSpan(text, rows, row)
    return text.slice(start, end).replace(new RegExp(`^${indentOf(text, rows)}`, 'gm'), indentOf(text, entries))
  }
  const source = text.slice(row.range?.[0], row.range?.[1])
  return entries?.flow ? `${source}, ` : withLineEndsOf(text, `${indentOf(text, entries)}- ${source}\n`)
}

function prepend({ text, entries, start }: PatchList, lines: string): string {
  const indented = lines.replace(/^(?=.)/gm, indentOf(text, entries))
  const afterBreak = /[^\n]$/.test(text.slice(0, start)) ? '\n' : ''
  return applyEdits(text, [{ ...spanAt(start), text: withLineEndsOf(text, afterBreak + indented) }])
}

function withLineEndsOf(text: string, lines: string): string {
  return text.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines
}
