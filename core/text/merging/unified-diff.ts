import { createTwoFilesPatch, OMIT_HEADERS } from 'diff'

export interface DiffSide {
  label: string
  text: string
}

const DIFF_BUDGET_MS = 1000

/** A unified diff; an absent side is an empty file. */
export function unifiedDiff(before: DiffSide | undefined, after: DiffSide | undefined): string {
  const [from, to] = [before?.label ?? '/dev/null', after?.label ?? '/dev/null']
  const options = { headerOptions: OMIT_HEADERS, timeout: DIFF_BUDGET_MS }
  const hunks = createTwoFilesPatch(from, to, before?.text ?? '', after?.text ?? '', undefined, undefined, options)
  // Two long texts with little in common are shown as one removed and one added.
  if (hunks === undefined) return unifiedDiff(before, undefined) + unifiedDiff(undefined, after)
  // The library's own header spells a Chinese path in octal.
  return `--- ${from}\n+++ ${to}\n${hunks.trimStart()}`
}
