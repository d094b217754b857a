export type SecretKind = 'api-key' | 'jwt' | 'private-key' | 'password' | 'token' | 'cookie' | 'webhook'

export interface Span {
  start: number
  end: number
}

export interface Secret extends Span {
  kind: SecretKind
  /** The value may be an example, as in `password=postgres`. It is masked, but gets no warning. */
  doubtful: boolean
}

const LINE_END = /\n|$/g

/** The line that holds `index`, without its line end. */
export function lineAround(text: string, index: number): Span {
  return { start: index > 0 ? text.lastIndexOf('\n', index - 1) + 1 : 0, end: matchAt(LINE_END, text, index)!.index }
}

/** Sorts the spans and joins those that overlap. */
export function mergeSpans<T extends Span>(spans: T[]): T[] {
  const merged: T[] = []
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1)
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
    else merged.push({ ...span })
  }
  return merged
}

/** One pattern that matches where any of these does. */
export function anyOf(patterns: RegExp[], flags = ''): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags)
}

/** Matches a sticky pattern at `index`. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

export function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index
  return pattern.test(text)
}

/**
 * Calls `read` at each match of a global pattern. `read` returns where it stopped, and the search continues from there, so no
 * text is read twice and the scan stays linear.
 */
export function atEachMatch(pattern: RegExp, text: string, read: (match: RegExpExecArray, matchEnd: number) => number): void {
  for (let match = matchAt(pattern, text, 0); match;) {
    const matchEnd = match.index + match[0].length
    // Always move forward, even if the match is empty and nothing was read.
    match = matchAt(pattern, text, Math.max(match.index + 1, matchEnd, read(match, matchEnd)))
  }
}
