import type { Selection } from './run-mocha.ts'
import { sumTallies, type Tally } from './tally.ts'

type Runner = (selection: Selection) => Promise<Tally>

/**
 * Runs each file on its own, and a failed one once more from the start, saying so. A browser now and then loses a click
 * to the workbench's own redrawing, and a file's tests share one editor, so a single test cannot be tried again.
 */
export function withSecondTry(run: Runner): Runner {
  return async ({ files, grep }) => {
    const tallies: Tally[] = []
    for (const file of files) {
      const first = await run({ files: [file], grep })
      if (first.failed > 0) console.log(`FLAKY OR BROKEN: ${file} failed, and runs once more.`)
      tallies.push(first.failed > 0 ? await run({ files: [file], grep }) : first)
    }
    return sumTallies(tallies)
  }
}
