import { judgeScores } from '../../core/features/evidence/trials/verdict.ts'

/** The share of simulated trials that are called better or worse. `effect` is added to the chance of passing each check. */
export function shareCalled({ cases, runs, checks, effect, trials }: Record<'cases' | 'runs' | 'checks' | 'effect' | 'trials', number>): number {
  let seed = 7
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
  const score = (rate: number) => Array.from({ length: checks }, () => Number(random() < rate)).reduce((a, b) => a + b) / checks
  // One run in twenty does not finish.
  const side = (rate: number) => Array.from({ length: runs }, () => score(rate)).filter(() => random() > 0.05)
  const trial = () => judgeScores(Array.from({ length: cases }, () => 0.2 + 0.5 * random()).map((rate) => ({ tested: side(rate + effect), baseline: side(rate) })))
  return Array.from({ length: trials }, trial).filter(({ verdict }) => verdict !== 'unclear').length / trials
}
