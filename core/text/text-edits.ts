/** UTF-16 offsets into a file's text. `end` is exclusive. */
export interface Span {
  start: number
  end: number
}

export interface Edit extends Span {
  text: string
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = ''
  let position = 0
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(position, edit.start) + edit.text
    position = edit.end
  }
  return result + text.slice(position)
}

/** The one edit that turns `before` into `after` and leaves their common start and end alone. */
export function smallestEdit(before: string, after: string): Edit {
  const shorter = Math.min(before.length, after.length)
  let head = 0
  while (head < shorter && before[head] === after[head]) head++
  if (splitsPair(before, head)) head--
  let tail = 0
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  if (splitsPair(before, before.length - tail)) tail--
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) }
}

/** Editors cannot address the middle of a CRLF or of a surrogate pair. */
function splitsPair(text: string, offset: number): boolean {
  return offset > 0 && /^(?:\r\n|[\ud800-\udbff][\udc00-\udfff])/.test(text.slice(offset - 1, offset + 1))
}

export function spanAt(start: number, length = 0): Span {
  return { start, end: start + length }
}

export function touches(span: Span, other: Span): boolean {
  return span.start <= other.end && other.start <= span.end
}

export function lineEndOf(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n'
}

export interface Line extends Span {
  /** Without its line end. */
  text: string
  /** Where the following line starts. */
  next: number
}

export function lineAt(text: string, offset: number): Line {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1
  const feed = text.indexOf('\n', offset)
  const limit = feed < 0 ? text.length : feed
  const end = limit > start && text[limit - 1] === '\r' ? limit - 1 : limit
  return { start, end, text: text.slice(start, end), next: feed < 0 ? limit : feed + 1 }
}

/** The part of a line before `offset`, up to a length. Unlike `lineAt`, it takes no longer on a very long line. */
export function textBefore(text: string, offset: number, length: number): string {
  const before = text.slice(Math.max(0, offset - length), offset)
  return before.slice(before.lastIndexOf('\n') + 1)
}

export function* linesIn(text: string, { start, end }: Span): Generator<Line> {
  for (let offset = start; offset < Math.min(end, text.length);) {
    const line = lineAt(text, offset)
    yield line
    offset = line.next
  }
}

/** Unlike `trimEnd`, this leaves a full-width or no-break space, which to YAML is text. */
export function trimAsciiEnd(text: string): string {
  let end = text.length
  while (end > 0 && ' \t\r\n'.includes(text[end - 1]!)) end--
  return text.slice(0, end)
}
