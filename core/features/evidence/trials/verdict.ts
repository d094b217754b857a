// Decides whether the difference between the two sides of a trial could be chance.

export const VERDICTS = ['better', 'worse', 'unclear'] as const
export type TrialVerdict = (typeof VERDICTS)[number]

/** For each direction, so that a skill with no effect is called better or worse in at most 5% of trials. */
const MOST_CHANCE = 0.025
/** Scores are counted in these steps, so that their sums can be listed exactly. */
const SCALE = 60

/** The scores of one case's finished runs, each from 0 to 1. */
export interface CaseScores {
  tested: number[]
  baseline: number[]
}

/** `chance` is how often a skill with no effect would lean this far in the same direction. */
export function judgeScores(all: CaseScores[]): { verdict: TrialVerdict; chance: number } {
  const cases = all.filter(({ tested, baseline }) => tested.length > 0 && baseline.length > 0)
  const reversed = cases.map(({ tested, baseline }) => ({ tested: baseline, baseline: tested }))
  const [better, worse] = [chanceOfLead(cases), chanceOfLead(reversed)]
  const chance = Math.min(better, worse)
  return { verdict: chance > MOST_CHANCE ? 'unclear' : better < worse ? 'better' : 'worse', chance }
}

/**
 * An exact permutation test within each case, so that hard and easy cases are never compared with each other. With one case and
 * three runs it cannot go below 5%, although three passes against three fails are rarer than that, so a clean sweep has its own bound.
 */
function chanceOfLead(cases: CaseScores[]): number {
  const scaled = (scores: number[]): number[] => scores.map((score) => Math.round(score * SCALE))
  const observed = cases.flatMap(({ tested }) => scaled(tested)).reduce((sum, score) => sum + score, 0)
  const totals = cases
    .map(({ tested, baseline }) => sumsOfDraws(scaled([...tested, ...baseline]), tested.length))
    .reduce(convolve, new Map([[0, 1]]))
  const byPermutation = [...totals].reduce((sum, [total, chance]) => sum + (total >= observed ? chance : 0), 0)
  const isSweep = cases.every(
    ({ tested, baseline }) => tested.every((score) => score === 1) && baseline.every((score) => score === 0),
  )
  return Math.min(1, byPermutation, isSweep ? cases.reduce((product, each) => product * highestChanceOfSweep(each), 1) : 1)
}

/** The chance that one side passes every run and the other none, at the pass rate that makes this most likely. */
function highestChanceOfSweep({ tested, baseline }: CaseScores): number {
  const rate = tested.length / (tested.length + baseline.length)
  return rate ** tested.length * (1 - rate) ** baseline.length
}

/** The chance of each sum, if `count` of the scores are drawn at random. */
function sumsOfDraws(scores: number[], count: number): Map<number, number> {
  const ways = Array.from({ length: count + 1 }, () => new Map<number, number>())
  ways[0]!.set(0, 1)
  for (const score of scores)
    for (let drawn = count; drawn > 0; drawn--)
      for (const [sum, number] of ways[drawn - 1]!) ways[drawn]!.set(sum + score, (ways[drawn]!.get(sum + score) ?? 0) + number)
  const total = [...ways[count]!.values()].reduce((sum, number) => sum + number, 0)
  return new Map([...ways[count]!].map(([sum, number]) => [sum, number / total]))
}

function convolve(a: Map<number, number>, b: Map<number, number>): Map<number, number> {
  const sums = new Map<number, number>()
  for (const [first, chance] of a)
    for (const [second, other] of b) sums.set(first + second, (sums.get(first + second) ?? 0) + chance * other)
  return sums
}
