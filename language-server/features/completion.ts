import { type CompletionItem, CompletionItemKind, type CompletionList, MarkupKind } from 'vscode-languageserver'
import { decodePath, encodePath } from '../../core/library/references/references.ts'
import { SKILL_FILE } from '../../core/library/skills/locate.ts'
import { excerpt } from '../../core/text/front-matter/finding.ts'
import { splitStrictly } from '../../core/text/front-matter/front-matter.ts'
import { properName } from '../../core/text/front-matter/skill-name.ts'
import { writeScalar } from '../../core/text/front-matter/yaml-scalars.ts'
import { lineAt, type Span } from '../../core/text/text-edits.ts'
import { textEditOf } from '../lsp/convert.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { keyContext } from './key-context.ts'
import { keysUnder } from './key-help.ts'

export const COMPLETION_TRIGGERS = ['/', '(', '`', '#', ' ']
/** With more items than this, the list is marked incomplete, so the editor asks again as the person types. */
const MAX_ITEMS = 200
const SUGGEST_AGAIN = { title: '', command: 'editor.action.triggerSuggest' }

/** What to put in place of the last `typed` characters. */
interface Completion extends Pick<CompletionItem, 'label' | 'kind' | 'detail' | 'documentation'> {
  typed: number
  text?: string
}

export function serveCompletion(workspace: Workspace): void {
  workspace.connection.onCompletion(async ({ textDocument, position }): Promise<CompletionList | undefined> => {
    const skill = workspace.skillIn(textDocument)
    if (!skill) return undefined
    const { text, yaml, bodyStart } = skill.checked
    const offset = skill.document.offsetAt(position)
    const before = text.slice(Math.max(lineAt(text, offset).start, offset - 300), offset)
    const header = splitStrictly(text) ?? (yaml && { start: yaml.offset, end: Math.max(bodyStart, yaml.span.end + 3) })
    if (header && offset < header.start) return { isIncomplete: false, items: [] }
    const offers =
      header && offset < header.end
        ? inFrontMatter(skill, header, offset, before)
        : (anchors(skill, before) ?? (await skillNames(workspace, skill, before)) ?? paths(skill, before))
    const items = offers.slice(0, MAX_ITEMS).map(({ typed, text: inserted, ...item }) => ({
      ...item,
      ...(item.kind === CompletionItemKind.Folder && workspace.settings.hasClientCommands && { command: SUGGEST_AGAIN }),
      textEdit: textEditOf(skill.document, { start: offset - typed, end: offset, text: inserted ?? item.label }),
    }))
    return { isIncomplete: offers.length > MAX_ITEMS, items }
  })
}

function inFrontMatter(
  { checked: { text }, location: place }: OpenSkill,
  yaml: Span,
  offset: number,
  before: string,
): Completion[] {
  const [, lead, key, value] = /^( *(?:- +)?)([\w-]*)(?:: +([\w-]*))?$/.exec(before) ?? []
  if (lead === undefined || key === undefined) return []
  const { parents, siblings } = keyContext(text, yaml, offset - before.length + lead.length)
  const keys = keysUnder(parents)
  if (value !== undefined) {
    const name = parents === '' && key === 'name' ? properName(undefined, place?.folderName) : undefined
    const values = name === undefined ? keys[key]?.values : [writeScalar(name)]
    return (Object.hasOwn(keys, key) ? (values ?? []) : []).map((label) => ({
      label,
      kind: CompletionItemKind.Value,
      typed: value.length,
    }))
  }
  const hasColon = /^[\w-]*:/.test(text.slice(offset, offset + 40))
  // The first key of an input starts a list item.
  const dash = parents === 'metadata.inputs' && siblings.length === 0 && !lead.includes('-') ? '- ' : ''
  return Object.entries(keys)
    .filter(([label]) => !siblings.includes(label))
    .map(([label, { help }]) => ({
      label,
      kind: CompletionItemKind.Property,
      documentation: { kind: MarkupKind.Markdown, value: help },
      typed: key.length,
      text: hasColon ? label : `${dash}${label}: `,
    }))
}

function anchors({ around, markdown }: OpenSkill, before: string): Completion[] | undefined {
  const [, path, typed] = /\]\(([^\s()#]*)#([^\s()]*)$/.exec(before) ?? []
  if (typed === undefined) return undefined
  const target = path ? around.disk.resolve(around.resourceFolders, decodePath(path)) : undefined
  const linked = path ? target && around.disk.markdown(target.path) : markdown
  return (linked?.headings ?? []).map(({ anchor, title }) => ({
    label: anchor,
    detail: title,
    kind: CompletionItemKind.Reference,
    typed: typed.length,
  }))
}

async function skillNames(workspace: Workspace, skill: OpenSkill, before: string): Promise<Completion[] | undefined> {
  const typed = /(?:^|[\s`])\/([a-z\d-]*)$/.exec(before)?.[1]
  if (typed === undefined) return undefined
  const find = await workspace.skillFinder(skill)
  const names = new Set<string>()
  for (const root of workspace.rootsOf(skill)) {
    for (const name of workspace.indexOf(root).byName.keys()) {
      if (names.size > MAX_ITEMS) break
      if (name.includes(typed) && name !== skill.checked.name) names.add(name)
    }
  }
  const kind = CompletionItemKind.Module
  return [...names].map((label) => ({ label, detail: excerpt(find(label)?.description ?? ''), kind, typed: typed.length }))
}

function paths({ around: { disk, resourceFolders } }: OpenSkill, before: string): Completion[] {
  const [, opening, folder = '', typed = ''] = /(\]\(|`|\}\/|^|\s)((?:[^\s`()/{}]+\/)*)([^\s`()/{}]*)$/.exec(before) ?? []
  const opensCode = opening === '`' && before.split('`').length % 2 === 0
  if (opening === undefined || (opening !== '](' && opening !== '}/' && !opensCode && folder === '')) return []
  const entries = resourceFolders.flatMap((base) => {
    const found = disk.resolve([base], decodePath(folder))
    return found ? [...disk.list(found.path).values()] : []
  })
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()]
    .filter(({ name }) => !name.startsWith('.') && (folder !== '' || name !== SKILL_FILE))
    .filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()))
    .map((entry) => {
      const label = entry.name + (entry.isDirectory() ? '/' : '')
      const kind = entry.isDirectory() ? CompletionItemKind.Folder : CompletionItemKind.File
      return { label, kind, typed: typed.length, text: opening === '](' ? encodePath(label) : label }
    })
}
