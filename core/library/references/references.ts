import type { LinkDestination, Markdown } from '../../text/markdown.ts'
import type { Span } from '../../text/text-edits.ts'
import type { Disk, Resolved } from './disk.ts'

/** A place where a skill's text names a file. The span covers the path alone: no anchor, and no `{baseDir}/`. */
export interface Reference extends Span {
  /** A mention is a path in inline code, fenced code or prose. */
  kind: 'link' | 'mention'
  /** Decoded, and empty for a link within the file. */
  path: string
  anchor?: Span & { name: string }
  target: Resolved | undefined
}

export interface ResourceContext {
  disk: Disk
  /** Where relative paths start. A candidate has two: its own folder and that of the skill it updates. */
  resourceFolders: readonly string[]
}

/** How skills written for other agents say "this skill's folder". */
const BASE_VARIABLE = String.raw`(?:\$?\{\{?|\$|<)(?:[a-z]+_)?(?:base|skill)[-_]?(?:dir|directory|root|path|folder)(?:\}\}?|>)?"?/`
const STARTS_WITH_BASE = new RegExp(`^${BASE_VARIABLE}`, 'i')
export const ENDS_WITH_BASE = new RegExp(`${BASE_VARIABLE}$`, 'i')
const ELSEWHERE = /^(?:[a-z][a-z\d+.-]*:|[/\\~])/i
const PLACEHOLDER = /[{}$*<>[\]|…"]|\.{3}|^(?:url|link|href|path|source)$|^[A-Z_]*(?:URL|LINK)$/
const EXTENSION = /\.[A-Za-z][A-Za-z\d]{0,9}(?![\w/-]|\.\w)/g
/** Reads backwards from an extension. */
const PATH_BEFORE = /(?<=([\p{L}\p{M}\p{N}_.@+/-]{1,260}))/uy
/** Chinese runs on into a path with no space between. */
export const GLUED_WORDS = /^\p{Lo}+(?=[\w.]*\/|\w)/u
const MAX_GLUED_FOLDER_NAME = 12

/** The links to files and anchors. `isWanted` filters them first, so that the slow Markdown parser sees fewer links. */
export function findLinks(
  markdown: Markdown,
  around: ResourceContext,
  isWanted: (link: Reference) => boolean = () => true,
): Reference[] {
  const links: Reference[] = []
  for (const destination of markdown.destinations()) {
    const link = readLink(destination, around)
    if (link && isWanted(link) && markdown.isLink(destination)) links.push(link)
  }
  return links
}

function readLink({ start, end, written }: LinkDestination, { disk, resourceFolders }: ResourceContext): Reference | undefined {
  if (ELSEWHERE.test(written)) return undefined
  const base = STARTS_WITH_BASE.exec(written)?.[0].length ?? 0
  const [, encoded = '', anchor] = /^([^?#]*)[^#]*(?:#(.*))?/.exec(written.slice(base))!
  if (PLACEHOLDER.test(written.slice(base)) || (encoded === '' && !anchor)) return undefined
  const path = decodePath(encoded.replace(/\\(?=[_()])/g, ''))
  return {
    kind: 'link',
    start: start + base,
    end: start + base + encoded.length,
    path,
    anchor: anchor ? { start: end - anchor.length - 1, end, name: decodePath(anchor) } : undefined,
    target: path === '' ? undefined : disk.resolve(resourceFolders, path),
  }
}

export function decodePath(encoded: string): string {
  try {
    return decodeURIComponent(encoded)
  } catch {
    // A lone % is part of the name.
    return encoded
  }
}

/** Finds relative file paths that start with a name in the skill's folder. Other paths are code, or the user's own files. */
export function findMentions({ text, start: bodyStart }: Markdown, { disk, resourceFolders }: ResourceContext): Reference[] {
  const mentions: Reference[] = []
  const mentionAt = (start: number, end: number): Reference | undefined => {
    const path = text.slice(start, end)
    if (!resourceFolders.some((folder) => disk.mayHold(folder, path))) return undefined
    return { kind: 'mention', start, end, path, target: disk.resolve(resourceFolders, path) }
  }
  const extensions = new RegExp(EXTENSION)
  extensions.lastIndex = bodyStart
  for (let match; (match = extensions.exec(text));) {
    const [start, end] = [pathStart(text, match.index), extensions.lastIndex]
    if (start === undefined) continue
    let mention = mentionAt(start, end)
    for (const from of startsAfterGluedWords(text, start, end)) if (!mention?.target) mention = mentionAt(from, end)
    if (mention) mentions.push(mention)
  }
  return mentions
}

/** Where a path may start if Chinese words directly precede it: after the words or, if a slash follows, inside them. */
function startsAfterGluedWords(text: string, start: number, end: number): number[] {
  const length = text.charCodeAt(start) > 0x7f ? GLUED_WORDS.exec(text.slice(start, end))?.[0].length : undefined
  if (!length) return []
  const after = start + length
  if (text[after] !== '/') return [after]
  const count = Math.min(length - 1, MAX_GLUED_FOLDER_NAME)
  return Array.from({ length: count }, (_, index) => after - count + index)
}

/** Where the relative path that runs up to `dot` starts; undefined if it is part of a link, a URL or an absolute path. */
function pathStart(text: string, dot: number): number | undefined {
  PATH_BEFORE.lastIndex = dot
  const start = dot - (PATH_BEFORE.exec(text)?.[1]!.length ?? 0)
  const before = text.slice(Math.max(0, start - 3), start)
  if (start === dot || /(?:\]\(|\]: )<?$|[\\%~*]$/.test(before)) return undefined
  if (text[start] !== '/' && !before.endsWith('$')) return /[}>]$/.test(before) && /[-_]/.test(text[start]!) ? undefined : start
  const slash = text.slice(start, dot).indexOf('/') + start + 1
  const lead = text.slice(Math.max(0, start - 40), slash)
  return slash > start && ENDS_WITH_BASE.test(lead) && !/\]\(\S*$/.test(lead) ? slash : undefined
}

/** Every reference that leads somewhere, in the order of the text. */
export function findResolved(markdown: Markdown, around: ResourceContext): Reference[] {
  const all = [...findLinks(markdown, around), ...findInInlineCode(markdown, around), ...findMentions(markdown, around)]
  const resolved = all.filter(({ target, path }) => target ?? path === '').sort((a, b) => a.start - b.start || b.end - a.end)
  let covered = 0
  return resolved.filter(({ start, end }) => start >= covered && (covered = end) > 0)
}

/** Between backticks a path may have spaces, or no extension. */
function findInInlineCode({ text, start }: Markdown, { disk, resourceFolders }: ResourceContext): Reference[] {
  return [...text.slice(start).matchAll(/`([^`\n]{1,260})`/g)].flatMap(({ 1: path, index }) => {
    if (ELSEWHERE.test(path!) || !/\w\/|\.\w|^[A-Z]/.test(path!)) return []
    const from = start + index + 1
    return {
      kind: 'mention' as const,
      start: from,
      end: from + path!.length,
      path: path!,
      target: disk.resolve(resourceFolders, path!),
    }
  })
}

/** `path` as it has to be written in place of `reference`. */
export function writePath(text: string, reference: Reference, path: string): string {
  return reference.kind === 'mention' || text[reference.start - 1] === '<' ? path : encodePath(path)
}

/** Escapes only what would end a link's destination. */
export function encodePath(path: string): string {
  return path.replace(/[ ()#?%]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
}
