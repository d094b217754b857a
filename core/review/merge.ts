import { merge } from 'node-diff3'

const BOM = '\uFEFF'
const LABELS = { a: 'the skill today', b: 'the candidate' }

export interface Merge {
  text: string
  outcome: 'unchanged' | 'clean' | 'conflict'
}

/** Brings a draft made from `base` onto the `current` text, in the current text's line ends. */
export function mergeDraft(base: string, current: string, draft: string): Merge {
  const [baseLines, currentLines, draftLines] = [linesOf(base), linesOf(current), linesOf(draft)]
  if (baseLines.join('\n') === currentLines.join('\n')) return { text: writeLike(current, draftLines), outcome: 'unchanged' }
  const { conflict, result } = merge(currentLines, baseLines, draftLines, { excludeFalseConflicts: true, label: LABELS })
  return { text: writeLike(current, result), outcome: conflict ? 'conflict' : 'clean' }
}

/** Only our own labelled markers count: a skill about Git may show others. */
export function hasConflictMarkers(text: string): boolean {
  return linesOf(text).some((line) => line === `<<<<<<< ${LABELS.a}` || line === `>>>>>>> ${LABELS.b}`)
}

export function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r?\n/)
}

function writeLike(model: string, lines: string[]): string {
  const usesCrlf = model.split('\r\n').length > model.split(/(?<!\r)\n/).length
  return (model.startsWith(BOM) ? BOM : '') + lines.join(usesCrlf ? '\r\n' : '\n')
}
