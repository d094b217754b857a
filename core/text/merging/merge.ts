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

/** Brings a draft made from `base` onto the `current` text, in the current text's line ends. */
export function mergeDraft(base: string, current: string, draft: string, sides: Sides = 'update'): Merge {
  // The final line end is merged on its own, or it would conflict with any edit of the last line.
  const [baseLines, currentLines, draftLines] = [base, current, draft].map(withoutFinalEnd).map(linesOf) as [
    string[],
    string[],
    string[],
  ]
  const ending = (base.endsWith('\n') === draft.endsWith('\n') ? current : draft).endsWith('\n') ? [''] : []
  if (baseLines.join('\n') === currentLines.join('\n'))
    return { text: writeLike(current, [...draftLines, ...ending]), outcome: 'unchanged' }
  // A rename is carried over first: its line is next to the description, which drafts often change.
  const [oldName, newName, draftName] = [baseLines, currentLines, draftLines].map((lines) =>
    lines.find((line) => line.startsWith('name:')),
  )
  const renamed = (lines: string[]): string[] =>
    oldName && newName && oldName === draftName ? lines.with(lines.indexOf(oldName), newName) : lines
  const regions = diff3Merge(currentLines, renamed(baseLines), renamed(draftLines), { excludeFalseConflicts: true })
  const merged = regions.flatMap(({ ok, conflict }) => ok ?? withMarkers(conflict.a, conflict.b, sides))
  const text = writeLike(current, [...merged, ...ending])
  const conflicts = regions.flatMap(({ conflict }) => conflict ?? [])
  if (conflicts.length === 0) return { text, outcome: 'clean' }
  const before = conflicts.reduceRight((lines, { aIndex, a, o }) => lines.toSpliced(aIndex, a.length, ...o), currentLines)
  return { text, outcome: 'conflict', beforeConflict: [...before, ...ending].join('\n') }
}

/** As `mergeDraft`, for a draft that may still hold an earlier conflict. That one is taken out, and found again if it still stands. */
export function mergeAgain(base: string, beforeConflict: string | undefined, current: string, draft: string): Merge {
  const ownText = withCandidateSide(draft)
  if (ownText === draft || base === current) return mergeDraft(base, current, draft)
  const merge = mergeDraft(beforeConflict ?? base, current, ownText)
  return merge.outcome === 'unchanged' ? { ...merge, outcome: 'clean' } : merge
}

/** Puts into a revision what the person changed in the draft after the model was `shown` it. */
export function carryEdits(shown: string | undefined, edited: string | undefined, revision: string): string {
  if (shown === undefined || edited === undefined || shown === edited) return revision
  return mergeDraft(shown, edited, revision, 'revision').text
}

export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r?\n/)
}

function withoutFinalEnd(text: string): string {
  return text.replace(/\r?\n$/, '')
}

/** A line that `model` has keeps its end; a new one gets the commoner end. */
function writeLike(model: string, lines: string[]): string {
  const ends = model.match(/\r?\n/g) ?? []
  const crlfCount = ends.filter((end) => end === '\r\n').length
  const usual = crlfCount * 2 > ends.length ? '\r\n' : '\n'
  const kept = crlfCount > 0 && crlfCount < ends.length ? alignEnds(linesOf(model), ends, lines) : []
  return (
    (model.startsWith(BOM) ? BOM : '') +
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
