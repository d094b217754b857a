// npm test -- fuzz                      every target briefly, with a fixed seed
// FUZZ_SECONDS=120 npm test -- fuzz     every target for that long, with a new seed
// FUZZ_SEED=7 …                         the run that a failure names, again
import fc from 'fast-check'
import { Refusal } from '../../core/base/refusal.ts'

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0)
const SEED = Number(process.env.FUZZ_SEED ?? (SECONDS > 0 ? Date.now() % 2 ** 31 : 20_270_102))

export interface Target<Input> {
  inputs: fc.Arbitrary<Input>
  /** How many inputs a brief run tries. About a second's worth is right. */
  runs: number
  /** Throws where the property fails. Returns false for an input that says nothing about it, such as one that is refused. */
  holds(input: Input): boolean | void | Promise<boolean | void>
}

/** One test. A failure prints the seed and the smallest input found: keep that as a case in the unit tests. */
export function fuzz<Input>(title: string, { inputs, runs, holds }: Target<Input>): void {
  const test = it(title, async () => {
    let tried = 0
    let telling = 0
    const property = fc.asyncProperty(inputs, async (input) => {
      tried++
      if (await holds(input) !== false) telling++
      // Lets the timer that ends a long run fire.
      if (tried % 100 === 0) await new Promise(setImmediate)
    })
    await fc.assert(property, SECONDS > 0 ? { seed: SEED, numRuns: Infinity, interruptAfterTimeLimit: SECONDS * 1000 } : { seed: SEED, numRuns: runs })
    if (telling < tried / 10) throw new Error(`Only ${telling} of ${tried} inputs put the property to the test.`)
    if (SECONDS > 0) console.log(`      ${tried} inputs, ${telling} telling, seed ${SEED}`)
  })
  if (SECONDS > 0) test.timeout(0)
}

/** A refusal is a right answer to bad input. Any other error is not. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch (error) {
    if (error instanceof Refusal) return undefined
    throw error
  }
}
