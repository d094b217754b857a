const DAY_MS = 86_400_000
const PLOTTED_DAYS = 30

/** Counts calendar days in the local time zone. Rounding absorbs daylight saving changes. */
function daysBetween(earlier: number, later: number): number {
  const midnight = (at: number): number => new Date(at).setHours(0, 0, 0, 0)
  return Math.round((midnight(later) - midnight(earlier)) / DAY_MS)
}

/** How many of `moments` fall on each plotted day, ending with the day of `now`. */
export function countByDay(moments: number[], now: number): number[] {
  const counts = Array<number>(PLOTTED_DAYS).fill(0)
  for (const moment of moments) {
    const day = PLOTTED_DAYS - 1 - daysBetween(moment, now)
    if (day in counts) counts[day]!++
  }
  return counts
}

/** "today", "yesterday", "3 days ago". */
export function dayInWords(at: number, now: number, language: string): string {
  return new Intl.RelativeTimeFormat(language, { numeric: 'auto' }).format(-daysBetween(at, now), 'day')
}
