// The `extensionTestsPath` module, the same under code-server and desktop VS Code.
import { appendFileSync, writeFileSync } from 'node:fs'
import { format } from 'node:util'
import { Mocha } from 'mocha'
import { hostJob } from './host-job.ts'
import { runMocha } from './run-mocha.ts'
import { BROKEN, describeTally } from './tally.ts'

export async function run(): Promise<void> {
  const job = hostJob()
  const log = (...args: unknown[]): void => appendFileSync(job.logPath, `${format(...args)}\n`)
  Object.assign(Mocha.reporters.Base, { consoleLog: log })
  Object.assign(globalThis, { hostLog: log })
  const tally = await runMocha(job).catch((error: unknown) => {
    log(error)
    return BROKEN
  })
  writeFileSync(job.tallyPath, JSON.stringify(tally))
  if (tally.failures.length > 0) throw new Error(describeTally(tally))
}
