import { type DocumentLink, type Location, type Position, Range } from 'vscode-languageserver'
import type { Reference } from '../../core/library/references/references.ts'
import { type Span, spanAt, touches } from '../../core/text/text-edits.ts'
import { FILE_START, rangeOf, uriOf } from '../lsp/convert.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { findSkillMentions } from './skill-mentions.ts'

/** Document links and go to definition, for resources and for other skills. */
export function serveLinks(workspace: Workspace): void {
  workspace.connection.onDocumentLinks(async ({ textDocument }): Promise<DocumentLink[]> => {
    const skill = workspace.skillIn(textDocument)
    if (!skill) return []
    const mentions = await findSkillMentions(workspace, skill)
    const resources = skill.references.flatMap((reference) => {
      const location = targetOf(skill, reference)
      const line = location?.range.start.line
      return location
        ? { range: rangeOf(skill.document, wholeSpan(reference)), target: location.uri + (line ? `#L${line + 1}` : '') }
        : []
    })
    return [
      ...resources,
      ...mentions.map((mention) => ({ range: rangeOf(skill.document, mention), target: uriOf(mention.skill.path) })),
    ]
  })

  workspace.connection.onDefinition(async ({ textDocument, position }): Promise<Location | undefined> => {
    const skill = workspace.skillIn(textDocument)
    if (!skill) return undefined
    const reference = referenceAt(skill, position)
    if (reference) return targetOf(skill, reference)
    const cursor = spanAt(skill.document.offsetAt(position))
    const mention = (await findSkillMentions(workspace, skill)).find((each) => touches(each, cursor))
    return mention && { uri: uriOf(mention.skill.path), range: FILE_START }
  })
}

export function referenceAt(skill: OpenSkill, position: Position): Reference | undefined {
  const cursor = spanAt(skill.document.offsetAt(position))
  return skill.references.find((reference) => touches(wholeSpan(reference), cursor))
}

export function wholeSpan({ start, end, anchor }: Reference): Span {
  return { start, end: anchor?.end ?? end }
}

function targetOf(skill: OpenSkill, { target, anchor }: Reference): Location | undefined {
  const markdown = anchor && (target ? skill.around.disk.markdown(target.path) : skill.markdown)
  const offset = markdown?.findAnchor(anchor!.name)
  if (!target && offset === undefined) return undefined
  const line = markdown && offset ? markdown.text.slice(0, offset).split('\n').length - 1 : 0
  return { uri: target ? uriOf(target.path) : skill.document.uri, range: Range.create(line, 0, line, 0) }
}
