import { isCollection, isMap, isNode, isScalar, isSeq, type Node, visit, type YAMLMap, type YAMLSeq } from 'yaml'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { lineAt, type Span } from '../../../text/text-edits.ts'
import { parseYamlFile } from './yaml-file.ts'

/** A `cordis.patch.yml`. It is edited as text, since printing it again would restyle what the user wrote. */
export interface PatchList {
  text: string
  /** Absent if the file holds only comments. */
  entries: YAMLSeq | undefined
  /** Where the document's content may begin: after any directives and `---`. */
  start: number
}

export function parsePatchList(text: string, path: string): PatchList {
  const { contents, directives, range } = parseYamlFile(text, path)
  const isBlank = contents === null || (isScalar(contents) && contents.source === '')
  // An anchor or a tag on the list would end up on Connect's entries.
  if ((!isBlank && !isSeq(contents)) || contents?.anchor || contents?.tag)
    throw new Refusal('invalid', t('{0} must be a YAML list of patches. Correct it and try again.', path))
  const start = directives.docStart ? lineAt(text, range[0]).next : 0
  return { text, entries: isSeq(contents) ? contents : undefined, start }
}

export function mapsIn(list: unknown): YAMLMap[] {
  return isSeq(list) ? list.items.filter(isMap) : []
}

/** Where a node's content ends. A block node's `range` also covers the comments after it, which belong to the next item. */
function contentEnd(node: Node): number {
  let end = 0
  visit(node, (_, child) => {
    if (isNode(child) && (!isCollection(child) || child.flow)) end = Math.max(end, child.range?.[1] ?? 0)
  })
  return end
}

/** The span of one item: its whole lines in a block list, or the item and its comma in a flow list. */
export function itemSpan(text: string, list: YAMLSeq, item: Node): Span {
  const own = item.range?.[0] ?? 0
  const start = item.anchor ? text.lastIndexOf(`&${item.anchor}`, own) : own
  const end = contentEnd(item)
  if (list.flow) return { start, end: end + (/^\s*,\s?/.exec(text.slice(end))?.[0].length ?? 0) }
  return { start: lineAt(text, text.lastIndexOf('-', start)).start, end: lineAt(text, end - 1).next }
}

/** The spaces before the dashes of a block list. */
export function indentOf(text: string, list: YAMLSeq | undefined): string {
  if (!list?.range || list.flow) return ''
  return ' '.repeat(list.range[0] - lineAt(text, list.range[0]).start)
}
