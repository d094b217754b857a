const LINE_BREAK = /\r\n?|\n/

export function linesOf(text: string): string[] {
  return text.split(LINE_BREAK)
}

/**
 * Whether `saved` holds a change that came from the disk and that the user never had on screen. `loaded` is the file as the
 * editor read it, and `seen` holds the lines shown since. A removal counts as seen if the line in its place was seen.
 */
export async function hasUnseenChange(
  texts: { approved: string; loaded: string; saved: string },
  seen: ReadonlySet<string>,
): Promise<boolean> {
  const { diffArrays } = await import('diff')
  const loaded = linesOf(texts.loaded)
  const hunks = diffArrays(linesOf(texts.approved), loaded, { timeout: 200 })
  if (!hunks) return true
  const saved = new Set(linesOf(texts.saved))
  let line = 0
  return hunks.some(({ added, removed, value }) => {
    const changed = added ? value : removed ? [loaded[line] || loaded[line - 1] || ''] : []
    if (!removed) line += value.length
    return changed.some((text) => text.trim() !== '' && saved.has(text) && !seen.has(text))
  })
}
