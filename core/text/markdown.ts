import GithubSlugger from 'github-slugger'
import type { Nodes } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { type Line, lineAt, type Span, spanAt, touches } from './text-edits.ts'

export interface Heading extends Span {
  level: number
  title: string
  anchor: string
}

/** A link's destination, without any `<` and `>` around it. */
export interface LinkDestination extends Span {
  written: string
}

const DESTINATION = /\](?:\([ \t]*|:[ \t]+)(?:<([^<>\n]{1,1024})>|((?:[^\s()<]|\([^\s()]{0,255}\)){1,1024}))/g
const FENCE_LINE = /^([ \t>]*(?:(?:[-*+]|\d+[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})(.*)/
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)|^ {0,3}(=+|-+)[ \t]*$/gm
/** Matches a line's text up to a `]`, if that `]` can only close a link's label. */
const PLAINLY_A_LINK = /^(?! {4}|\t)(?:[^`<\\]|`[^`]+`)*\[(?:[^`<\\[\]]|`[^`]+`)*$/
/** Matches a whole line whose code spans all use single backticks. */
const PLAIN_CODE_SPANS = /^(?:[^`\\]|`[^`]+`(?!`))*$/
/** The end of a link after its destination: an optional title, then the closing parenthesis. */
const LINK_END = /^>?(?: +(?:"[^"\n\\]*"|'[^'\n\\]*'))? *\)/
/** The parser is slow, and worse than linear on some input. `isCutShort` reports that a limit was reached. */
const MAX_PARSED_BLOCK = 2000
const MAX_PARSED_IN_ALL = 100_000
const COST_OF_A_PARSE = 100
const NAMED_ELEMENT = /\b(?:id|name)=["']([^"'\s]{1,200})["']|\{#([^\s{}]{1,200})\}/g

/**
 * The links and headings of a Markdown text. Parsing a whole skill is too slow for a keystroke, so patterns find the links and
 * headings, and the parser checks only the doubtful ones.
 */
export class Markdown {
  readonly text: string
  readonly start: number
  /** Whether a link or a heading was in doubt, and too costly to parse. */
  isCutShort = false
  #literals: Span[] | undefined
  #headings: Heading[] | undefined
  #anchors: Map<string, number> | undefined
  /** Caches the last line that was checked, because a long line may hold many links. */
  #line: Line | undefined
  #parsed = 0

  constructor(text: string, start = 0) {
    this.text = text
    this.start = start
  }

  /** All that looks like a link. `isLink` tells whether it is one. */
  *destinations(): Generator<LinkDestination & { bracket: number }> {
    const pattern = new RegExp(DESTINATION)
    pattern.lastIndex = this.start
    for (const match of this.text.matchAll(pattern)) {
      const written = match[1] ?? match[2]!
      const end = match.index + match[0].length - (match[1] === undefined ? 0 : 1)
      yield { start: end - written.length, end, written, bracket: match.index }
    }
  }

  isLink({ bracket, end }: Span & { bracket: number }): boolean {
    if (this.isLiteral(bracket)) return false
    if (!this.#line || !touches(this.#line, spanAt(bracket))) this.#line = lineAt(this.text, bracket)
    const line = this.#line
    if (bracket - line.start > MAX_PARSED_BLOCK) return this.#giveUp()
    const isClosed = this.text[bracket + 1] === '(' && LINK_END.test(this.text.slice(end, end + MAX_PARSED_BLOCK))
    const before = this.text.slice(line.start, bracket)
    if (isClosed && PLAINLY_A_LINK.test(before)) return true
    if (line.text.length > MAX_PARSED_BLOCK) return this.#giveUp()
    if (before.split('`').length % 2 === 0 && PLAIN_CODE_SPANS.test(line.text)) return false
    if (this.#parsed > MAX_PARSED_IN_ALL) return this.#giveUp()
    const block = this.#blockAround(line)
    const indent = /^[ \t]*(?=(?:[-*+]|\d+[.)]) )/.exec(this.text.slice(block.start, block.end))?.[0].length ?? 0
    const tree = this.#parse(this.text.slice(block.start + indent, block.end))
    return tree !== undefined && linksTo(tree, end - 1 - block.start - indent)
  }

  /** Whether `offset` is in fenced code or a comment. */
  isLiteral(offset: number): boolean {
    const literals = (this.#literals ??= this.#findLiterals())
    let [low, high] = [0, literals.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if (literals[middle]!.end <= offset) low = middle + 1
      else high = middle
    }
    return low < literals.length && literals[low]!.start <= offset
  }

  get headings(): Heading[] {
    return (this.#headings ??= this.#findHeadings())
  }

  /** Where `#anchor` leads: a heading, or an HTML element with that id or name. */
  findAnchor(anchor: string): number | undefined {
    this.#anchors ??= new Map([
      ...[...this.text.matchAll(NAMED_ELEMENT)].map((match) => [(match[1] ?? match[2]!).toLowerCase(), match.index] as const),
      ...this.headings.map(({ anchor: name, start }) => [name, start] as const),
    ])
    return this.#anchors.get(anchor.toLowerCase())
  }

  #findLiterals(): Span[] {
    const literals: Span[] = []
    const marks = /```|~~~|<!--/g
    marks.lastIndex = this.start
    let open: { start: number; fence: string; indent: number } | undefined
    for (let mark = marks.exec(this.text); mark; mark = marks.exec(this.text)) {
      const line = lineAt(this.text, mark.index)
      const [, lead = '', fence, info = ''] = FENCE_LINE.exec(line.text) ?? []
      marks.lastIndex = line.next
      if (open) {
        if (!fence?.startsWith(open.fence) || info.trim() !== '' || lead.length > open.indent + 3) continue
        literals.push({ start: open.start, end: line.end })
        open = undefined
      } else if (fence) {
        open = { start: line.start, fence, indent: lead.length }
      } else if (line.text.trimStart().startsWith('<!--')) {
        const close = this.text.indexOf('-->', mark.index)
        marks.lastIndex = close < 0 ? this.text.length : close
        literals.push({ start: line.start, end: marks.lastIndex })
      }
    }
    return open ? [...literals, { start: open.start, end: this.text.length }] : literals
  }

  #findHeadings(): Heading[] {
    const headings: Heading[] = []
    const slugger = new GithubSlugger()
    const pattern = new RegExp(HEADING)
    pattern.lastIndex = this.start
    for (const { 0: whole, 1: hashes, 2: written, 3: underline, index } of this.text.matchAll(pattern)) {
      if (this.isLiteral(index)) continue
      const above = underline && index > this.start ? lineAt(this.text, index - 1) : undefined
      if (underline && (!above || !/^ {0,3}(?![-*+] |\d+[.)] |[-=]+\s*$)[^\s#>|`~<]/.test(above.text))) continue
      const title = this.#plainText((written?.slice(0, MAX_PARSED_BLOCK).replace(/ #+\s*$/, '') ?? above!.text).trim())
      const level = hashes?.length ?? (underline!.startsWith('=') ? 1 : 2)
      headings.push({ start: above?.start ?? index, end: index + whole.length, level, title, anchor: slugger.slug(title) })
    }
    return headings
  }

  #plainText(written: string): string {
    const hasMarkup = /\]\(|<\w|&\w+;|(?:^|\s)_/.test(written.replace(/`[^`]+`/g, 'code'))
    const tree = hasMarkup ? this.#parse(`# ${written}`) : undefined
    return tree ? textOf(tree) : written.replace(/`|\*\*|\\(?=[_*#[\]])/g, '')
  }

  /** The paragraph or list item that a line is in, up to the end of that line. */
  #blockAround(line: Span): Span {
    let { start } = line
    const isFirst = (): boolean => /^\s*(?:[-*+] |\d+[.)] |\||#)/.test(this.text.slice(start, start + 40))
    while (start > this.start && line.end - start < MAX_PARSED_BLOCK && !isFirst()) {
      const above = lineAt(this.text, start - 1)
      const isIndented = /^(?: {4}|\t)/.test(this.text.slice(start, start + 4))
      if ((above.text.trim() === '' && !isIndented) || this.isLiteral(above.start)) break
      start = above.start
    }
    return { start, end: line.end }
  }

  #parse(source: string): Nodes | undefined {
    this.#parsed += COST_OF_A_PARSE + source.length
    if (source.length <= 2 * MAX_PARSED_BLOCK && this.#parsed <= MAX_PARSED_IN_ALL) return fromMarkdown(source)
    return void this.#giveUp()
  }

  #giveUp(): false {
    this.isCutShort = true
    return false
  }
}

/** Parses the whole text without limits, because an edit must not miss a link. */
export class ParsedMarkdown extends Markdown {
  #tree: Nodes | undefined

  override isLink({ end }: Span): boolean {
    // The parser does not count a byte-order mark.
    return linksTo((this.#tree ??= fromMarkdown(this.text.replace(/^\uFEFF/, ' '))), end - 1)
  }
}

/** Whether a link has its destination, which comes after all its children, at `offset`. */
function linksTo(node: Nodes, offset: number): boolean {
  const child =
    'children' in node
      ? node.children.find(({ position }) => position!.start.offset! <= offset && offset < position!.end.offset!)
      : undefined
  if (child) return linksTo(child, offset)
  return node.type === 'link' || node.type === 'image' || (node.type === 'definition' && !node.identifier.startsWith('^'))
}

function textOf(node: Nodes): string {
  if ('children' in node) return node.children.map(textOf).join('')
  return node.type === 'text' || node.type === 'inlineCode' ? node.value : ''
}
