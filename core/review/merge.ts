import { diffArrays } from 'diff'
import { merge } from 'node-diff3'

const BOM = '\uFEFF'
const ALIGN_BUDGET_MS = 1000
const LABELS = { a: 'the skill today', b: 'the candidate' }

export interface Merge {
  text: string
  outcome: 'unchanged' | 'clean' | 'conflict'
}

/** Brings a draft made from `base` onto the `current` text, in the current text's line ends. */
export function mergeDraft(base: string, current: string, draft: string): Merge {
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
  const { conflict, result } = merge(currentLines, renamed(baseLines), renamed(draftLines), {
    excludeFalseConflicts: true,
    label: LABELS,
  })
  return { text: writeLike(current, [...result, ...ending]), outcome: conflict ? 'conflict' : 'clean' }
}

/** Only our own labelled markers count: a skill about Git may show others. */
export function hasConflictMarkers(text: string): boolean {
  return linesOf(text).some((line) => line === `<<<<<<< ${LABELS.a}` || line === `>>>>>>> ${LABELS.b}`)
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
