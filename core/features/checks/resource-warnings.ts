import { t } from '../../base/messages.ts'
import {
  ENDS_WITH_BASE,
  findLinks,
  findMentions,
  type Reference,
  type ResourceContext,
  writePath,
} from '../../library/references/references.ts'
import { foldersAbove } from '../../store/paths.ts'
import { excerpt, finding, type Finding, replacing } from '../../text/front-matter/finding.ts'
import type { Markdown } from '../../text/markdown.ts'
import { type Span, spanAt, textBefore } from '../../text/text-edits.ts'

/** Outside a link, a path counts as a resource only if it starts with one of these folders and the skill has that folder. */
const RESOURCE_FOLDER = /^(?:\.\/)?(scripts|references|assets)\//
const IN_RESOURCE_FOLDER = /(scripts|references|assets)\/[\w/-]{1,200}\.[a-z]\w{0,5}\b/g
const MADE_UP_PATH =
  /(?:^|\/)(?:path\/to\/|(?:(?:your|my|some|other)[-_])(?:file|script|doc|image|skill)|(?:foo|bar|x{3,}|file(?:name)?\d?)(?:\.\w+)?$)|YYYY|NNN/i
const BEFORE_AN_EXAMPLE =
  /(?:\bexamples?\b\**[:：]|\b(?:for example|e\.g\.|such as)|例如|比如|示例[:：])[^.。;；|]*(?:\.\w[^.。;；|]*)*$/i
/** Anchors that no heading gives: the top of a page, and line numbers. */
const BUILT_IN_ANCHOR = /^(?:top|L\d+(?:-L?\d+)?)$/i

export function resourceWarnings(markdown: Markdown, around: ResourceContext): Finding[] {
  const faults = new Map<Reference, Finding | undefined>()
  const links = findLinks(markdown, around, (link) => faults.set(link, linkFault(markdown, around, link)).get(link) !== undefined)
  const hasResources = around.resourceFolders.some((folder) => around.disk.list(folder).size > 1)
  const linked = new Set(links.map(({ path }) => causeOf(path)))
  const mentions = (hasResources ? findMentions(markdown, around) : []).filter(
    ({ path, target }) => target ?? !linked.has(causeOf(path)),
  )
  return [
    ...links.map((link) => faults.get(link)!),
    ...mentions.flatMap((mention) => mentionFault(markdown, around, mention) ?? []),
    ...lostFolders(markdown, around, linked),
    ...(markdown.isCutShort ? [cutShort(markdown)] : []),
  ]
}

function causeOf(path: string): string {
  return path.replace(/^\.\//, '')
}

/** Any project may have `scripts/` or `assets/`, but `references/` is a skill's own, as is a folder after `{baseDir}`. */
function lostFolders(
  { text, start: bodyStart }: Markdown,
  { disk, resourceFolders }: ResourceContext,
  linked: Set<string>,
): Finding[] {
  if (!/references\/|[}>R]\/(?:scripts|assets)\//.test(text)) return []
  const linkedFolders = new Set<string | undefined>([...linked].map((path) => path.split('/')[0]))
  return [...text.matchAll(IN_RESOURCE_FOLDER)].flatMap(({ 0: path, 1: folder, index: start }) => {
    const hasBase = ENDS_WITH_BASE.test(text.slice(Math.max(0, start - 40), start))
    const isOwn =
      hasBase ||
      (folder === 'references' &&
        !/(?:[\w}>*.]\/(?<![^.]\.\/)|[\w-]|\]\((?:\.\/)?)$/.test(text.slice(Math.max(0, start - 4), start)))
    const span = spanAt(start, path.length)
    if (start < bodyStart || !isOwn || disk.resolve(resourceFolders, folder!) || isExample(text, span, path)) return []
    if (linkedFolders.has(folder)) return []
    const message = t(
      'This skill has no folder "{0}", although its text names files there. Copy the folder from where the skill came from.',
      folder!,
    )
    return finding('mention.missing', span, message, { cause: `${folder}/` })
  })
}

/** Whether the path only shows how a path might look, or names a file that the agent is to make. */
function isExample(text: string, { start }: Span, path: string): boolean {
  return MADE_UP_PATH.test(path) || BEFORE_AN_EXAMPLE.test(textBefore(text, start, 200))
}

function cutShort({ start }: Markdown): Finding {
  const message = t('Not every link was checked: this file has too many long lines or too much unusual Markdown.')
  return finding('check.incomplete', spanAt(start), message)
}

function linkFault(markdown: Markdown, { disk, resourceFolders }: ResourceContext, link: Reference): Finding | undefined {
  const { path, target, anchor } = link
  if (path !== '' && !target) {
    if (MADE_UP_PATH.test(path)) return undefined
    const outside = path.startsWith('../')
      ? foldersAbove(path).find((folder) => !disk.resolve(resourceFolders, folder))
      : undefined
    if (outside !== undefined) {
      const lost = t(
        'There is no folder "{0}", so the agent will fail to read this file. Copy it into the skill, or correct the link.',
        excerpt(outside),
      )
      return finding('link.missing', link, lost, { cause: outside })
    }
    const message = t('There is no "{0}", so the agent will fail to read it. Create it or correct the link.', excerpt(path))
    return finding('link.missing', link, message, { missingPath: path, cause: causeOf(path) })
  }
  if (target && target.spelling !== path) return wrongCase(markdown, link, target.spelling)
  if (!anchor || BUILT_IN_ANCHOR.test(anchor.name)) return undefined
  const linked = target ? disk.markdown(target.path) : markdown
  if (!linked || linked.findAnchor(anchor.name) !== undefined) return undefined
  if (linked.isCutShort) return void (markdown.isCutShort = true)
  const message = t('No heading there has the anchor "#{0}". Correct the link or add the heading.', excerpt(anchor.name))
  return finding('link.no-anchor', anchor, message, { cause: causeOf(path) })
}

function mentionFault(markdown: Markdown, { disk, resourceFolders }: ResourceContext, mention: Reference): Finding | undefined {
  const { path, target } = mention
  // The text of a link is only its label.
  if (/^`?\]\(/.test(markdown.text.slice(mention.end, mention.end + 3))) return undefined
  // Every project has a README, and skills mention other skills' SKILL.md.
  if (target?.spelling === path || /^(?:skill|readme)\.md$/i.test(path)) return undefined
  if (target) return wrongCase(markdown, mention, target.spelling)
  const folder = RESOURCE_FOLDER.exec(path)?.[1]
  if (!folder || !disk.resolve(resourceFolders, folder) || isExample(markdown.text, mention, path)) return undefined
  const message = t(
    'This skill has no "{0}". If it is meant to be one of its files, create it or correct the path.',
    excerpt(path),
  )
  return finding('mention.missing', mention, message, { missingPath: path, cause: causeOf(path) })
}

function wrongCase({ text }: Markdown, reference: Reference, spelling: string): Finding {
  const message = t('The file is spelled "{0}". This path finds it on Windows and macOS, but not on Linux.', excerpt(spelling))
  const choices = [replacing(t('Change to "{0}"', excerpt(spelling)), reference, writePath(text, reference, spelling))]
  return finding('path.wrong-case', reference, message, { choices, cause: causeOf(spelling) })
}
