import { Mocha } from 'mocha'
import defaults from '../../../.mocharc.json' with { type: 'json' }
import type { Tally } from './tally.ts'

export interface Selection {
  files: string[]
  grep?: string
}

const ERROR_CHARS = 1000

/** Runs spec files in this process. */
export async function runMocha({ files, grep }: Selection): Promise<Tally> {
  const mocha = new Mocha({ timeout: defaults.timeout, slow: defaults.slow, forbidOnly: true, grep })
  for (const file of files) mocha.addFile(file)
  await mocha.loadFilesAsync()
  return new Promise((resolve) => {
    const failures: string[] = []
    const runner = mocha.run(() => resolve({ passed: runner.stats?.passes ?? 0, failures, skipped: runner.stats?.pending ?? 0 }))
    runner.on('fail', (test, error: Error) => failures.push(`${test.fullTitle()}\n${(error.stack ?? error.message).slice(0, ERROR_CHARS)}`))
  })
}
