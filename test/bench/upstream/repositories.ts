import { cpSync, readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Imported } from '../../../core/features/transfer/index.ts'
import { ms, type Table, timeOnce } from '../../support/bench.ts'
import { runCli } from '../../support/cli.ts'
import { createHome } from '../../support/home.ts'
import { countPaths } from './paths.ts'

const TITLE = 'Paths that still resolve after an import'

/** Imports and accepts each clone at `SKILL_REPOSITORIES/<owner>/<repository>`. */
export async function realRepositories(): Promise<Table> {
  const folder = process.env.SKILL_REPOSITORIES
  if (!folder) return { title: TITLE, rows: [], note: 'Skipped: SKILL_REPOSITORIES does not name a folder of clones.' }
  const rows: Table['rows'] = []
  const lost: string[] = []
  for (const name of readdirSync(folder).flatMap((owner) => readdirSync(join(folder, owner)).map((each) => `${owner}/${each}`))) {
    const home = createHome()
    let results: Imported[] = []
    const time = await timeOnce(async () => {
      results = JSON.parse((await runCli(home, ['import', `git+${pathToFileURL(join(folder, name)).href}`, '--json'])).stdout) as Imported[]
    })
    const ids = results.flatMap((result) => (result.outcome === 'filed' ? result.id : []))
    await runCli(home, ['accept', ...ids, '--user'])
    const { resolved, kept, named, unnamed } = countPaths(join(folder, name), home.userRoot, results)
    const above = countPaths(join(folder, name), home.userRoot, results, true)
    const copies = join(home.dir, 'copies')
    for (const each of results) if (each.outcome === 'filed') cpSync(dirname(join(folder, name, each.path)), join(copies, each.name), { recursive: true, dereference: true })
    const copied = countPaths(join(folder, name), copies, results)
    lost.push(...above.unnamed.map((path) => `from above, not named: ${path}`))
    lost.push(...named.map((path) => `named: ${path}`), ...unnamed.map((path) => `not named: ${path}`))
    rows.push({
      'Repository': name,
      'Filed': ids.length,
      'Accepted': readdirSync(home.userRoot).length,
      'Refused': results.filter(({ outcome }) => outcome === 'refused').length,
      'Import': ms(time),
      'Paths': resolved,
      'Still resolve': kept,
      'Lost and named': named.length,
      'Lost unnamed': unnamed.length,
      'Lost by a plain copy': copied.resolved - copied.kept,
      'From above: still resolve': `${above.kept} of ${above.resolved}`,
      'From above: named': above.named.length,
    })
  }
  return { title: TITLE, rows, note: lost.map((line) => `- ${line}`).join('\n') }
}
