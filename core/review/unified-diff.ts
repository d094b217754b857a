import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'

export interface DiffSide {
  label: string
  text: string
}

const DIFF_BUDGET_MS = 1000

/** A unified diff; an absent side is an empty file. */
export function unifiedDiff(before: DiffSide | undefined, after: DiffSide | undefined): string {
  const [from, to] = [before?.label ?? '/dev/null', after?.label ?? '/dev/null']
  const options = { headerOptions: FILE_HEADERS_ONLY, timeout: DIFF_BUDGET_MS }
  // Two long texts with little in common are shown as one removed and one added.
  return createTwoFilesPatch(from, to, before?.text ?? '', after?.text ?? '', undefined, undefined, options)
    ?? unifiedDiff(before, undefined) + unifiedDiff(undefined, after)
}
