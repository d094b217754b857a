import { hasCorpus, NO_CORPUS } from './corpus.ts'

/** What a benchmark reports. `test/bench/run.ts` prints it as Markdown. */
export interface Table {
  title: string
  /** The first row's keys are the columns. */
  rows: Record<string, string | number>[]
  note?: string
}

export interface Timing {
  median: number
  p95: number
  runs: number
}

export const LIBRARY_SIZES = process.env.BENCH_SIZES?.split(',').map(Number) ?? [10, 1_000, 10_000]

export function summarize(samples: number[]): Timing {
  const sorted = samples.toSorted((a, b) => a - b)
  const percentile = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? NaN
  return { median: percentile(0.5), p95: percentile(0.95), runs: sorted.length }
}

/** The wall-clock milliseconds of one call. */
export async function timeOnce(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export interface Repeats {
  runs?: number
  /** Untimed calls before the first timed one. */
  warmUps?: number
}

/** Times rivals in turn, round after round, so that a busy moment costs all of them alike. */
export async function compare<Name extends string>(
  rivals: Record<Name, (run: number) => unknown>, { runs = 10, warmUps = 1 }: Repeats = {},
): Promise<Record<Name, Timing>> {
  const entries = (Object.keys(rivals) as Name[]).map((name) => ({ name, samples: [] as number[] }))
  for (let run = 0; run < warmUps + runs; run++) {
    for (const { name, samples } of entries) samples.push(await timeOnce(() => rivals[name](run)))
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, summarize(samples.slice(warmUps))])) as Record<Name, Timing>
}

export async function measure(work: (run: number) => unknown, repeats?: Repeats): Promise<Timing> {
  return (await compare({ work }, repeats)).work
}

export function ms(value: number): string {
  return `${value < 10 ? value.toPrecision(2) : Math.round(value)} ms`
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1024 / 1024).toFixed(1)} MB`
}

export function ratio(value: number): string {
  return `${value.toFixed(1)}x`
}

/** Wraps a benchmark that needs the corpus, so that it says when it was skipped. */
export function withCorpus(title: string, benchmark: () => Promise<Table[]>): () => Promise<Table[]> {
  return hasCorpus ? benchmark : () => Promise.resolve([{ title, rows: [], note: NO_CORPUS }])
}
