import { diffArrays } from 'diff'
import { diff3Merge } from 'node-diff3'
import { type Sides, withCandidateSide, withMarkers } from './conflict-markers.ts'

const BOM = '\uFEFF'
const ALIGN_BUDGET_MS = 1000

export interface Merge {
  text: string
  outcome: 'unchanged' | 'clean' | 'conflict'
  /** With a conflict: the current text, with the lines in conflict as the base has them. */
  beforeConflict?: string
}

/** Merges a candidate's text, made from `base`, into the `current` text. The result uses the line ends of `current`. */
export function mergeEdits(base: string, current: string, candidate: string, sides: Sides = 'update'): Merge {
  // The final line end is merged on its own, or it would conflict with any edit of the last line.
  const [baseLines, currentLines, candidateLines] = [base, current, candidate].map(withoutFinalEnd).map(linesOf) as [
    string[],
    string[],
    string[],
  ]
  const ending = (base.endsWith('\n') === candidate.endsWith('\n') ? current : candidate).endsWith('\n') ? [''] : []
  if (baseLines.join('\n') === currentLines.join('\n'))
    return { text: writeLike(current, [...candidateLines, ...ending]), outcome: 'unchanged' }
  // A rename is applied first, because the name line is next to the description, which candidates often change.
  const [oldName, newName, candidateName] = [baseLines, currentLines, candidateLines].map((lines) =>
    lines.find((line) => line.startsWith('name:')),
  )
  const renamed = (lines: string[]): string[] =>
    oldName && newName && oldName === candidateName ? lines.with(lines.indexOf(oldName), newName) : lines
  const regions = diff3Merge(currentLines, renamed(baseLines), renamed(candidateLines), { excludeFalseConflicts: true })
  const merged = regions.flatMap(({ ok, conflict }) => ok ?? withMarkers(conflict.a, conflict.b, sides))
  const text = writeLike(current, [...merged, ...ending])
  const conflicts = regions.flatMap(({ conflict }) => conflict ?? [])
  if (conflicts.length === 0) return { text, outcome: 'clean' }
  const before = conflicts.reduceRight((lines, { aIndex, a, o }) => lines.toSpliced(aIndex, a.length, ...o), currentLines)
  return { text, outcome: 'conflict', beforeConflict: [...before, ...ending].join('\n') }
}

/** Like `mergeDraft`, for a text that may hold old conflict markers. They are removed, and return if the conflict remains. */
export function mergeAgain(base: string, beforeConflict: string | undefined, current: string, candidate: string): Merge {
  const ownText = withCandidateSide(candidate)
  if (ownText === candidate || base === current) return mergeEdits(base, current, candidate)
  const merge = mergeEdits(beforeConflict ?? base, current, ownText)
  return merge.outcome === 'unchanged' ? { ...merge, outcome: 'clean' } : merge
}

/** Merges into a revision the edits that the person made to the candidate after the model was `shown` it. */
export function carryEdits(shown: string | undefined, edited: string | undefined, revision: string): string {
  if (shown === undefined || edited === undefined || shown === edited) return revision
  return mergeEdits(shown, edited, revision, 'revision').text
}

export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r?\n/)
}

function withoutFinalEnd(text: string): string {
  return text.replace(/\r?\n$/, '')
}

/** Joins lines in the style of `original`. An unchanged line keeps its line end, and a new line gets the most common one. */
function writeLike(original: string, lines: string[]): string {
  const ends = original.match(/\r?\n/g) ?? []
  const crlfCount = ends.filter((end) => end === '\r\n').length
  const usual = crlfCount * 2 > ends.length ? '\r\n' : '\n'
  const kept = crlfCount > 0 && crlfCount < ends.length ? alignEnds(linesOf(original), ends, lines) : []
  return (
    (original.startsWith(BOM) ? BOM : '') +
    lines.map((line, index) => (index < lines.length - 1 ? line + (kept[index] ?? usual) : line)).join('')
  )
}

function alignEnds(oldLines: string[], oldEnds: string[], lines: string[]): (string | undefined)[] {
  let position = 0
  return (
    diffArrays(oldLines, lines, { timeout: ALIGN_BUDGET_MS })?.flatMap(({ added, removed, value }) => {
      const ends = value.map(() => (added ? undefined : oldEnds[position++]))
      return removed ? [] : ends
    }) ?? []
  )
}
