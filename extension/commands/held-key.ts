// VS Code does not report when a key was pressed or whether it is held. Repeats are detected from arrival times alone.

/** Longer than the pause before a held key starts to repeat. */
export const SERIES_PAUSE_MS = 700
/** A held key repeats at least four times in this span. A person cannot type that fast. */
export const REPEATS_WITHIN_MS = 300
const RUN = 4
const QUICK_MS = 100

/**
 * Whether the press at `index` in a series of one key is an auto-repeat. Two or three presses may arrive together because the
 * editor was busy, so they count as repeats only if the series began after a pause (`fromRest`): a double tap or a brief hold.
 */
export function isRepeat(times: readonly number[], index: number, fromRest: boolean): boolean {
  const span = (first: number, last: number): number => (times[last] ?? Infinity) - (times[first] ?? -Infinity)
  const isInRun = Array.from({ length: RUN }, (_, back) => index - back).some(
    (first) => span(first, first + RUN - 1) < REPEATS_WITHIN_MS,
  )
  const isEarlyRepeat =
    (index === 1 && span(0, 1) < QUICK_MS) || (index < RUN && span(1, Math.max(index, 2)) < QUICK_MS * Math.max(index - 1, 1))
  return index > 0 && (isInRun || (fromRest && isEarlyRepeat))
}
