import { existsSync, globSync, statSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import { parseArgs } from 'node:util'
import { projectPath } from '../project.ts'
import type { Selection } from './run-mocha.ts'
import { BROKEN, describeTally, sumTallies, type Tally } from './tally.ts'

/** Each key is a folder under `test/`. One that ends in `@<variant>` runs the same folder another way. */
export type Suites = Record<string, (selection: Selection) => Promise<Tally>>

function specsUnder(dir: string): string[] {
  return globSync('**/*.spec.ts', { cwd: dir }).sort().map((file) => join(dir, file))
}

function folderOf(suite: string): string {
  return projectPath('test', suite.split('@')[0]!)
}

function specFiles(suiteOrPath: string, suites: Suites): string[] {
  if (suiteOrPath in suites) return specsUnder(folderOf(suiteOrPath))
  const path = resolve(suiteOrPath)
  if (!existsSync(path)) {
    console.error(`"${suiteOrPath}" is neither a path nor a suite (${Object.keys(suites).join(', ')}).`)
    process.exit(2)
  }
  return statSync(path).isFile() ? [path] : specsUnder(path)
}

/** Runs the suites, folders or files that the command line names, or all of them, and exits with the verdict. */
export async function runSuites(suites: Suites): Promise<never> {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { grep: { type: 'string', short: 'g' } } })
  const targets = positionals.length > 0 ? positionals : Object.keys(suites)
  const results: { name: string; line: string; tally: Tally }[] = []
  for (const [name, runner] of Object.entries(suites)) {
    const chosen = targets.filter((target) => target === name || !(target in suites)).flatMap((target) => specFiles(target, suites))
    const files = chosen.filter((file) => file.startsWith(folderOf(name) + sep))
    if (files.length === 0) continue
    console.log(`\n# ${name}`)
    const start = Date.now()
    const tally = await runner({ files, grep: values.grep }).catch((error: unknown) => {
      console.error(error)
      return BROKEN
    })
    results.push({ name, tally, line: `${name}: ${describeTally(tally)} (${Math.round((Date.now() - start) / 1000)} s)` })
  }
  const total = sumTallies(results.map(({ tally }) => tally))
  // A CI service may keep only the end of the output.
  for (const { name, tally } of results) for (const failure of tally.failures) console.log(`\nFailed in ${name}: ${failure}`)
  console.log(`\n${results.map(({ line }) => line).join('\n')}\n\n${describeTally(total)}`)
  process.exit(total.failures.length > 0 || total.passed === 0 ? 1 : 0)
}
