export interface Tally {
  passed: number
  failed: number
  skipped: number
}

/** Stands for a suite that could not run or did not finish. */
export const BROKEN: Tally = { passed: 0, failed: 1, skipped: 0 }

export function describeTally({ passed, failed, skipped }: Tally): string {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`
}

export function sumTallies(tallies: Tally[]): Tally {
  const sum = (key: keyof Tally): number => tallies.reduce((total, tally) => total + tally[key], 0)
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') }
}
