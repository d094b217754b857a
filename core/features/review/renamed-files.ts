// Recognises a renamed file by its content, as git does.
import { isSameContent, sizeOf, textOf, type VersionFiles } from '../../library/skills/file-lists.ts'
import type { Desk } from '../../store/desk.ts'
import { shareOfCommonLines, wordedLinesOf } from '../../text/likeness.ts'

/** Git's own default. */
const LEAST_LIKENESS = 0.5
/** Past this many pairs of files, only a file that was renamed without a change is recognised. */
const MAX_COMPARED_PAIRS = 10_000

/** Maps each path of `gone` to the path that its file has in `added`, if it has one. */
export function findRenames(desk: Desk, gone: VersionFiles, added: VersionFiles): Map<string, string> {
  const renames = new Map<string, string>()
  const free = new Map(added)
  const pair = (from: string, to: string | undefined): void => {
    if (to !== undefined && free.delete(to)) renames.set(from, to)
  }
  for (const [path, file] of gone)
    if (sizeOf(desk, file) > 0) pair(path, [...free].find(([, other]) => isSameContent(file, other))?.[0])

  const unpaired = [...gone].filter(([path]) => !renames.has(path))
  if (unpaired.length === 0 || unpaired.length * free.size > MAX_COMPARED_PAIRS) return renames
  const [before, after] = [unpaired, [...free]].map((files) =>
    files.map(([path, file]) => ({ path, lines: wordedLinesOf(textOf(desk, file) ?? '') })),
  )
  const alike = before!
    .flatMap((from) => after!.map((to) => ({ from, to, likeness: shareOfCommonLines(from.lines, to.lines) })))
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)
  for (const { from, to } of alike) if (!renames.has(from.path)) pair(from.path, to.path)
  return renames
}
