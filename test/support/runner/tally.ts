export interface Tally {
  passed: number
  /** For each test that failed, its full title and the start of its error. */
  failures: string[]
  skipped: number
}

/** Stands for a suite that could not run or did not finish. */
export const BROKEN: Tally = { passed: 0, failures: ['The suite could not run, or did not finish.'], skipped: 0 }

export function describeTally({ passed, failures, skipped }: Tally): string {
  return `${passed} passed, ${failures.length} failed, ${skipped} skipped`
}

export function sumTallies(tallies: Tally[]): Tally {
  const sum = (key: 'passed' | 'skipped'): number => tallies.reduce((total, tally) => total + tally[key], 0)
  return { passed: sum('passed'), failures: tallies.flatMap(({ failures }) => failures), skipped: sum('skipped') }
}
