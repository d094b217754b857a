import { type DocumentSymbol, SymbolKind } from 'vscode-languageserver'
import { t } from '../../core/base/messages.ts'
import { excerpt } from '../../core/text/front-matter/finding.ts'
import type { YamlBlock } from '../../core/text/front-matter/yaml-block.ts'
import type { Span } from '../../core/text/text-edits.ts'
import { rangeOf } from '../lsp/convert.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'

type Branch = DocumentSymbol & { children: DocumentSymbol[] }

export function serveOutline(workspace: Workspace): void {
  workspace.connection.onDocumentSymbol(({ textDocument }) => {
    const skill = workspace.skillIn(textDocument)
    if (!skill) return []
    const { yaml } = skill.checked
    return [...(yaml ? [frontMatter(skill, yaml)] : []), ...sections(skill)]
  })
}

function symbol({ document }: OpenSkill, name: string, kind: SymbolKind, whole: Span, selection: Span): Branch {
  // VS Code refuses a symbol without a name.
  const label = excerpt(name).trim() || '…'
  return { name: label, kind, range: rangeOf(document, whole), selectionRange: rangeOf(document, selection), children: [] }
}

function frontMatter(skill: OpenSkill, yaml: YamlBlock): DocumentSymbol {
  const block = symbol(skill, t('Front matter'), SymbolKind.Namespace, yaml.span, yaml.span)
  const children = (skill.checked.data ? yaml.entries() : []).map(({ name, key, value }) => ({
    ...symbol(skill, name, SymbolKind.Property, { start: key.start, end: value.end }, key),
    detail: excerpt(yaml.textOf(value)),
  }))
  return { ...block, children }
}

function sections(skill: OpenSkill): DocumentSymbol[] {
  const { headings, text } = skill.markdown
  const top: DocumentSymbol[] = []
  const open: { level: number; section: Branch }[] = []
  for (const heading of headings) {
    while (open.length > 0 && open.at(-1)!.level >= heading.level) {
      open.pop()!.section.range.end = skill.document.positionAt(heading.start - 1)
    }
    const section = symbol(skill, heading.title, SymbolKind.String, { start: heading.start, end: text.length }, heading)
    const siblings = open.at(-1)?.section.children ?? top
    siblings.push(section)
    open.push({ level: heading.level, section })
  }
  return top
}
