// Recognises a renamed file by its content, as git does.
import { isSameContent, sizeOf, textOf, type VersionFiles } from '../../library/skills/file-lists.ts'
import type { Desk } from '../../store/desk.ts'
import { shareOfCommonLines, wordedLinesOf } from '../../text/likeness.ts'

/** Git's own default. */
const LEAST_LIKENESS = 0.5
/** Two short scripts may share their first lines and nothing else. */
const FEWEST_COMMON_LINES = 4
/** Past this many pairs of files, only a file that was renamed without a change is recognised. */
const MAX_COMPARED_PAIRS = 10_000

/** Maps each path of `gone` to the path that its file has in `added`. A file that could be either of two there is left out. */
export function findRenames(desk: Desk, gone: VersionFiles, added: VersionFiles): Map<string, string> {
  const renames = new Map<string, string>()
  const free = new Map(added)
  const pair = (from: string, to: string | undefined): void => {
    if (to !== undefined && free.delete(to)) renames.set(from, to)
  }
  for (const [path, file] of gone)
    if (sizeOf(desk, file) > 0) pair(path, [...free].find(([, other]) => isSameContent(file, other))?.[0])
  if (gone.size === 0 || free.size === 0 || gone.size * free.size > MAX_COMPARED_PAIRS) return renames

  const alike = alikePairs(desk, gone, free)
  for (const { from, to } of alike) if (!renames.has(from)) pair(from, to)
  for (const { from, to } of alike) if (free.has(to)) renames.delete(from)
  return renames
}

/** The most alike come first. */
function alikePairs(desk: Desk, gone: VersionFiles, added: VersionFiles): { from: string; to: string }[] {
  const linesOfEach = (files: VersionFiles): [string, Set<string>][] =>
    [...files].map(([path, file]) => [path, wordedLinesOf(textOf(desk, file) ?? '')])
  const others = linesOfEach(added)
  return linesOfEach(gone)
    .flatMap(([from, lines]) =>
      others.flatMap(([to, other]) => {
        const likeness = shareOfCommonLines(lines, other)
        const common = Math.round(likeness * Math.max(lines.size, other.size))
        return likeness >= LEAST_LIKENESS && common >= FEWEST_COMMON_LINES ? { from, to, likeness } : []
      }),
    )
    .sort((a, b) => b.likeness - a.likeness)
}
