import { type Hover, MarkupKind } from 'vscode-languageserver'
import { t } from '../../core/base/messages.ts'
import { readSmallText } from '../../core/library/references/disk.ts'
import type { Reference } from '../../core/library/references/references.ts'
import { readFlag } from '../../core/text/front-matter/flags.ts'
import { catalogLine } from '../../core/text/stock-catalog.ts'
import { lineAt, type Span, spanAt, touches } from '../../core/text/text-edits.ts'
import { estimateTokens } from '../../core/text/tokens.ts'
import { codeBlock, rangeOf } from '../lsp/convert.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { keyContext } from './key-context.ts'
import { keysUnder } from './key-help.ts'
import { referenceAt, wholeSpan } from './links.ts'
import { findSkillMentions } from './skill-mentions.ts'

const PREVIEW_LINES = 12
const PREVIEW_CHARACTERS = 1000

interface Card {
  span: Span
  paragraphs: string[]
}

export function serveHover(workspace: Workspace): void {
  workspace.connection.onHover(async ({ textDocument, position }): Promise<Hover | undefined> => {
    const skill = workspace.skillIn(textDocument)
    if (!skill) return undefined
    const offset = skill.document.offsetAt(position)
    const reference = referenceAt(skill, position)
    const card = reference
      ? resourceCard(skill, reference)
      : ((await skillCard(workspace, skill, offset)) ?? frontMatterCard(skill, offset))
    if (!card) return undefined
    return {
      range: rangeOf(skill.document, card.span),
      contents: { kind: MarkupKind.Markdown, value: card.paragraphs.join('\n\n') },
    }
  })
}

function frontMatterCard(skill: OpenSkill, offset: number): Card | undefined {
  const { text, yaml, data } = skill.checked
  if (!yaml || !touches(yaml.span, spanAt(offset))) return undefined
  const line = lineAt(text, offset)
  const [, lead = '', name = ''] = /^( *(?:- +)?)([\w-]+)\s*:/.exec(line.text) ?? []
  const key = spanAt(line.start + lead.length, name.length)
  const keys = touches(key, spanAt(offset)) ? keysUnder(keyContext(text, yaml.span, key.start).parents) : {}
  const help = Object.hasOwn(keys, name) ? [keys[name]!.help] : []
  const description = data && yaml.entry('description')
  const isOnDescription = description && touches({ start: description.key.start, end: description.value.end }, spanAt(offset))
  const paragraphs = [...help, ...(isOnDescription ? catalogParagraphs(skill) : [])]
  return paragraphs.length === 0 ? undefined : { span: help.length > 0 ? key : description!.value, paragraphs }
}

function catalogParagraphs({ checked: { data = {}, name, text, bodyStart }, location: place }: OpenSkill): string[] {
  if (typeof data.description !== 'string') return []
  if (readFlag(data['disable-model-invocation'])) {
    return [t('The model never sees this: `disable-model-invocation` keeps the skill out of the catalog.')]
  }
  const line = catalogLine(name ?? place?.folderName ?? '', data.description)
  const bodyTokens = estimateTokens(text.slice(bodyStart).trim())
  return [
    t('The model gets this line in the catalog:'),
    codeBlock(line),
    t('About {0} tokens in every request. The body adds about {1} when the skill is loaded.', estimateTokens(line), bodyTokens),
  ]
}

function resourceCard({ around, markdown }: OpenSkill, reference: Reference): Card | undefined {
  const { target, anchor } = reference
  const text = target ? readSmallText(target.path) : markdown.text
  const from = anchor && (target ? around.disk.markdown(target.path) : markdown)?.findAnchor(anchor.name)
  if (!target && from === undefined) return undefined
  const paragraphs = target ? [codeBlock(target.path)] : []
  if (text && !text.includes('\0')) {
    const preview = text
      .slice(from ?? 0, (from ?? 0) + PREVIEW_CHARACTERS)
      .split(/\r?\n/)
      .slice(0, PREVIEW_LINES)
      .join('\n')
    paragraphs.push(codeBlock(preview.trimEnd(), /\.([a-z\d]+)$/.exec(target?.path ?? '.md')?.[1]))
    if (target) paragraphs.push(t('About {0} tokens when the agent reads it.', estimateTokens(text)))
  }
  return { span: wholeSpan(reference), paragraphs }
}

async function skillCard(workspace: Workspace, skill: OpenSkill, offset: number): Promise<Card | undefined> {
  const mention = (await findSkillMentions(workspace, skill)).find((each) => touches(each, spanAt(offset)))
  if (!mention) return undefined
  const { name, description, path } = mention.skill
  return { span: mention, paragraphs: [codeBlock(catalogLine(name, description)), codeBlock(path)] }
}
